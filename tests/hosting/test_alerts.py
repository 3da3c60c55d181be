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
HEALTHY = {
    'up{job="pyramid",instance="a"}': "1+0x80",
    'up{job="pyramid",instance="b"}': "1+0x80",
    ERRORS % "postgres": "0+0x60 50 90+0x18",  # One failover.
    BATCHES % "0.25": "0+100x80",
    BATCHES % "0.5": "0+100x80",
    BATCHES % "+Inf": "0+100x80",
    'patroni_primary{job="patroni"}': "1+0x80",
    'patroni_postgres_streaming{job="patroni",instance="a"}': "1+0x80",
    'patroni_postgres_streaming{job="patroni",instance="b"}': "1+0x80",
}
TROUBLES = {
    "": {},
    "PyramidReplicaDown": {'up{job="pyramid",instance="a"}': "0+0x80"},
    "PyramidDown": {name: "_" for name in HEALTHY if name.startswith("up")},
    "PyramidWithoutPostgres": {ERRORS % "postgres": "0+5x80"},
    "PyramidWithoutRedis": {ERRORS % "redis": "0+5x80"},
    "PyramidFaults": {'pyramid_http_requests_total{status="500"}': "0+1x80"},
    "PyramidSlowCommits": {BATCHES % "0.25": "0+50x80"},
    "PatroniDown": {'up{job="patroni"}': "0+0x80"}
    | {name: "_" for name in HEALTHY if name.startswith("patroni")},
    "PostgresWithoutPrimary": {'patroni_primary{job="patroni"}': "0+0x80"},
    "PostgresOnItsLastStandby": {
        'patroni_postgres_streaming{job="patroni",instance="a"}': "0+0x80"
    },
}


def test_the_rules_name_only_metrics_that_the_service_has():
    named = set(re.findall(r"pyramid_\w+", RULES.read_text()))
    told = re.findall(r"# TYPE (\w+)", metrics.exposition().decode())
    assert named
    assert {name.removesuffix("_bucket") for name in named} <= set(told)


@pytest.mark.installs
@pytest.mark.skipif(
    not (shutil.which("promtool") or os.environ.get("ALL_PROGRAMS")), reason="needs promtool"
)
def test_each_trouble_fires_its_own_alert_and_one_failover_fires_none(tmp_path):
    groups = yaml.safe_load(RULES.read_text())["groups"]
    assert {rule["alert"] for group in groups for rule in group["rules"]} == TROUBLES.keys() - {""}
    tests = [
        {
            "interval": "15s",
            "input_series": [{"series": k, "values": v} for k, v in (HEALTHY | series).items()],
            "promql_expr_test": [
                {
                    "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
                    "eval_time": "16m",
                    "exp_samples": [{"labels": f'{{alertname="{alert}"}}', "value": 1}]
                    * bool(alert),
                }
            ],
        }
        for alert, series in TROUBLES.items()
    ]
    cases = tmp_path / "cases.yml"
    cases.write_text(yaml.safe_dump({"rule_files": [str(RULES)], "tests": tests}))
    command = ["promtool", "test", "rules", cases]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
