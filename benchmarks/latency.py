"""What a slow link costs a racer in the web client. It needs a built client, and Chromium.

Usage: python -m benchmarks.latency
"""

from tests.browser.deals import name_of, taps_for
from tests.browser.site import chromium, running_site
from tests.browser.visitor import Visitor
from tests.support.relay import relay_to
from tests.support.serve import wait_until
from tests.support.stores import stop_stores

# In the page, so that the driver's own delays are not measured. It looks at each drawn card.
RACER = """async ([steps, thinkMs]) => {
    const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
    const find = (name) => document.querySelector(`button[aria-label^="${name}"]`);
    for (const [awaited, tapped] of steps) {
        while (!find(awaited)) await sleep(2);
        await sleep(thinkMs);
        find(tapped).click();
        await sleep(0);
    }
}"""
THINK_MS = 300
SEEDS = ("1", "32", "pizza-night")


def steps_of(position, moves):
    """Each tap, with what has to be in view before it. Also counts the first looks."""
    steps, first_looks = [], 0
    for move in moves:
        awaited = name_of(position.waste[-1] if position.waste else position.free[0])
        steps += [(f"{awaited},", name) for name in taps_for(position, [move])]
        first_looks += move == "draw" and position.pass_number == 1
        position = position.play(move)
    return steps, first_looks


def race(site, browser, relay, seed, think_ms=THINK_MS):
    """The server's time for the win, in seconds, and the number of first looks."""
    player, game = site.player(), {"seed": seed, "passes": "3"}
    code = player.post("/races", seed=seed)["code"]
    # A secret deal, and yet the same cards on each link.
    site.sql("UPDATE races SET secret = true, revision = revision + 1 WHERE code = $1", code)
    visitor = Visitor(browser, site, player, origin=relay.url).open(f"/race/{code}")
    visitor.waits_for_socket()
    steps, first_looks = steps_of(site.deal_of(game), site.solution(game))
    player.post(f"/races/{code}/start")
    assert player.latest_game()["seed"] is None
    visitor.page.evaluate(RACER, [steps, think_ms])
    wait_until(lambda: player.latest_game()["status"] == "won")
    visitor.leave()
    return player.latest_game()["elapsed_ms"] / 1000, first_looks


def main():
    with running_site() as site, relay_to(site.url) as relay, chromium() as browser:
        for seed in SEEDS:
            times = []
            for relay.round_trip_s in (0, 0.2):
                seconds, first_looks = race(site, browser, relay, seed)
                times.append(seconds)
            near, far = times
            print(f"Seed {seed}, {first_looks} first looks: {near:.1f} s, or {far:.1f} s at 200 ms")


if __name__ == "__main__":
    try:
        main()
    finally:
        stop_stores()
