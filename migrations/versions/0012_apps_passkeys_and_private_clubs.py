"""Apps, passkeys and idempotency keys. Players can be private, and clubs' results are."""

from alembic import op

revision = "0012"
down_revision = "0011"

_SCRIPT = """
ALTER TABLE players ADD private boolean NOT NULL DEFAULT false,
    ADD rate_factor smallint NOT NULL DEFAULT 1;
ALTER TABLE tokens ADD client_id text, ADD last_used_at timestamptz,
    ADD obtained_through text[] NOT NULL DEFAULT '{}';
ALTER TABLE clubs ADD scoring_hosts text COLLATE "C" NOT NULL DEFAULT 'members';
ALTER TABLE races ADD host_may_score boolean NOT NULL DEFAULT true;
ALTER TABLE stats ADD rated_only_in_clubs boolean;

CREATE TABLE app_requests (
    expires_at timestamptz NOT NULL,
    polled_at timestamptz,
    interval_s integer NOT NULL,
    approved boolean,
    user_code text COLLATE "C" PRIMARY KEY,
    digest bytea NOT NULL UNIQUE,
    client_id text NOT NULL,
    scope text COLLATE "C" NOT NULL,
    answered_by text COLLATE "C" REFERENCES tokens ON DELETE CASCADE
);
CREATE INDEX app_requests_by_answerer ON app_requests (answered_by);

CREATE TABLE passkeys (
    created_at timestamptz NOT NULL,
    last_used_at timestamptz,
    id text COLLATE "C" PRIMARY KEY,
    player_id text COLLATE "C" NOT NULL REFERENCES players ON DELETE CASCADE,
    credential_id bytea NOT NULL UNIQUE,
    credential bytea NOT NULL,
    label text,
    obtained_through text[] NOT NULL
);
CREATE INDEX passkeys_by_player ON passkeys (player_id);
CREATE TABLE passkey_challenges (expires_at timestamptz NOT NULL, challenge bytea PRIMARY KEY);

CREATE TABLE idempotency_keys (
    created_at timestamptz NOT NULL,
    status smallint,
    digest bytea PRIMARY KEY,
    fingerprint bytea NOT NULL,
    player_id text COLLATE "C",
    worker_id text COLLATE "C" NOT NULL,
    nonce bytea,
    sealed bytea
);
CREATE INDEX idempotency_keys_by_age ON idempotency_keys (created_at);
CREATE INDEX idempotency_keys_by_player ON idempotency_keys (player_id);

-- 16 marks an entry that only a club's boards list.
UPDATE board_entries SET audience = audience + 16
FROM games JOIN races ON races.code = race_code JOIN rooms ON rooms.code = room_code
WHERE club_id IS NOT NULL
    AND (board_entries.player_id, board_entries.game_id) = (games.player_id, games.id);

UPDATE stats SET rated_only_in_clubs = only_in_clubs FROM (
    SELECT player_id, race_passes, bool_and(club_id IS NOT NULL) AS only_in_clubs
    FROM entries JOIN races ON races.code = race_code JOIN rooms ON rooms.code = room_code
    WHERE rating_change IS NOT NULL GROUP BY player_id, race_passes
) AS rated WHERE (stats.player_id, passes) = (rated.player_id, race_passes);

UPDATE board_entries SET audience = audience + 16 FROM stats
WHERE rated_only_in_clubs AND board_entries.player_id = stats.player_id AND board =
    CAST(CAST('x' || left(encode(sha256(convert_to(passes || '/rating/all', 'UTF8')), 'hex'), 16)
        AS bit(64)) AS bigint);

-- Those who joined a club after its only member was banned get an owner.
WITH handed_over AS (
    SELECT DISTINCT ON (heir.club_id) heir.club_id, heir.player_id, owner.player_id AS banned_id
    FROM club_members AS owner JOIN club_members AS heir USING (club_id)
    WHERE owner.role = 'owner' AND (SELECT banned FROM players WHERE id = owner.player_id)
        AND (SELECT NOT (banned OR deleted) FROM players WHERE id = heir.player_id)
    ORDER BY heir.club_id, heir.role, heir.joined_at, heir.player_id
)
UPDATE club_members
SET role = CASE WHEN club_members.player_id = banned_id THEN 'member' ELSE 'owner' END
FROM handed_over WHERE club_members.club_id = handed_over.club_id
    AND club_members.player_id IN (banned_id, handed_over.player_id);

-- Redis has cached the clubs' entries as public, under the old prefix.
UPDATE installation SET cache_key = left(CAST(gen_random_uuid() AS text), 8)
"""


def upgrade() -> None:
    for statement in _SCRIPT.split(";\n"):
        op.execute(statement)
