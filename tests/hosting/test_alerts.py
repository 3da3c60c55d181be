"""deploy/alerts.yml, as Prometheus reads it."""

import os
import re
import shutil
import subprocess

import pytest
import yaml

from pyramid_solitaire.infra import metrics
from tests.hosting.proxy import DEPLOY

RULES = DEPLOY / "alerts.yml"
ERRORS = 'pyramid_store_errors_total{job="pyramid",instance="a",store="%s"}'
BATCHES = 'pyramid_move_batch_seconds_bucket{le="%s"}'
BACKUP_AGE = 'pyramid_backup_age_seconds{instance="%s"}'
MINUTES = 20


def steady(value):
    return lambda second: value


def rising(per_second):
    return lambda second: per_second * second


def failover(second):
    """Errors for 40 s, across a scrape, as when Patroni replaces a silent primary."""
    return min(max(second - 580, 0), 40)


# Each series is a function of the time. `_` is promtool's mark for a missing sample.
HEALTHY = {
    'up{job="pyramid",instance="a"}': steady(1),
    'up{job="pyramid",instance="b"}': steady(1),
    ERRORS % "postgres": failover,
    ERRORS % "redis": failover,
    BATCHES % "0.25": rising(10),
    BATCHES % "0.5": rising(10),
    BATCHES % "+Inf": rising(10),
    BACKUP_AGE % "a": steady(25 * 3600),
    'patroni_primary{job="patroni"}': steady(1),
    'patroni_postgres_streaming{job="patroni",instance="a"}': steady(1),
    'patroni_postgres_streaming{job="patroni",instance="b"}': steady(1),
}


def missing(prefix):
    return {name: steady("_") for name in HEALTHY if name.startswith(prefix)}


TROUBLES = [
    (None, {}),
    ("PyramidReplicaDown", {'up{job="pyramid",instance="a"}': steady(0)}),
    ("PyramidDown", missing("up")),
    ("PyramidWithoutPostgres", {ERRORS % "postgres": rising(1)}),
    ("PyramidWithoutRedis", {ERRORS % "redis": rising(1)}),
    ("PyramidFaults", {'pyramid_http_requests_total{status="500"}': rising(1)}),
    ("PyramidSlowCommits", {BATCHES % "0.25": rising(5)}),
    ("PyramidBackupOverdue", {BACKUP_AGE % "a": steady(27 * 3600)}),
    ("PyramidBackupOverdue", {BACKUP_AGE % "a": steady("+Inf")}),
    ("PatroniDown", {'up{job="patroni"}': steady(0)} | missing("patroni")),
    ("PostgresWithoutPrimary", {'patroni_primary{job="patroni"}': steady(0)}),
    (
        "PostgresOnItsLastStandby",
        {'patroni_postgres_streaming{job="patroni",instance="a"}': steady(0)},
    ),
]


def test_the_rules_name_only_metrics_that_the_service_has():
    named = set(re.findall(r"pyramid_\w+", RULES.read_text()))
    told = re.findall(r"# TYPE (\w+)", metrics.exposition().decode())
    assert named
    assert {name.removesuffix("_bucket") for name in named} <= set(told)


@pytest.mark.installs
@pytest.mark.skipif(
    not (shutil.which("promtool") or os.environ.get("ALL_PROGRAMS")), reason="needs promtool"
)
@pytest.mark.parametrize("interval_s", [15, 60])
def test_each_trouble_fires_its_own_alert_and_one_failover_fires_none(tmp_path, interval_s):
    def scraped(series):
        # Scrapes fall between evaluations. In step, a window of one interval could hold two.
        seconds = range(0, MINUTES * 60, 5)
        return " ".join(str(series(s)) if s % interval_s == 5 else "_" for s in seconds)

    groups = yaml.safe_load(RULES.read_text())["groups"]
    alerts = {rule["alert"] for group in groups for rule in group["rules"]}
    assert alerts == {alert for alert, _ in TROUBLES if alert}
    ever_fired = f'count by (alertname) (max_over_time(ALERTS{{alertstate="firing"}}[{MINUTES}m]))'
    tests = [
        {
            "interval": "5s",
            "input_series": [
                {"series": name, "values": scraped(series)}
                for name, series in (HEALTHY | trouble).items()
            ],
            "promql_expr_test": [
                {
                    "expr": ever_fired,
                    "eval_time": f"{MINUTES}m",
                    "exp_samples": [{"labels": f'{{alertname="{alert}"}}', "value": 1}]
                    * bool(alert),
                }
            ],
        }
        for alert, trouble in TROUBLES
    ]
    cases = tmp_path / "cases.yml"
    settings = {"rule_files": [str(RULES)], "evaluation_interval": f"{interval_s}s"}
    cases.write_text(yaml.safe_dump(settings | {"tests": tests}))
    command = ["promtool", "test", "rules", cases]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
