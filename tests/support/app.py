"""Someone else's app, which asks to connect by the OAuth device flow."""

from tests.support.guest import Guest

GRANT = "urn:ietf:params:oauth:grant-type:device_code"


class App:
    def __init__(self, stage, client_id="Chat bot", **form):
        self.stage, self.client_id = stage, client_id
        self.codes = self.send("device", **form)
        self.path = f"/app-requests/{self.codes.get('user_code')}"

    def send(self, endpoint, /, **form):
        form = {"client_id": self.client_id} | form
        answer = self.stage.workers[0].http.post(f"{self.stage.url}/oauth/{endpoint}", data=form)
        assert answer.status_code == (400 if "error" in answer.json() else 200)
        assert answer.headers["cache-control"] == "no-store"
        return answer.json()

    def poll(self, **form):
        asked = {"grant_type": GRANT, "device_code": self.codes["device_code"]}
        return self.send("token", **asked | form)

    def connect(self, guest):
        guest.post(f"{self.path}/approve")
        return Guest(self.stage, guest.worker, self.poll()["access_token"], guest.id)
