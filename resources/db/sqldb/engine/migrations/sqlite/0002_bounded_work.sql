-- From this format on, a security group's document does not repeat its rules. One that still does is read
-- without them.

-- +goose Up
-- 'resetting' or 'deleting' while the sandbox's rows are being deleted in batches.
ALTER TABLE sandboxes ADD COLUMN emptying TEXT NOT NULL DEFAULT '';

-- Empty for a sandbox without a name. There are few rows, so it needs no index.
ALTER TABLE sandboxes ADD COLUMN name TEXT NOT NULL DEFAULT '';

-- A negative delay is the server's. The default sandbox has that until a saved state gives it another.
UPDATE sandboxes SET operation_delay = -1 WHERE id = 'default';

-- When a finished operation is forgotten, on its sandbox's clock. Those from before get 30 days from now.
ALTER TABLE operations ADD COLUMN forget_at BIGINT;
UPDATE operations SET forget_at = (
    SELECT CASE WHEN frozen THEN created_at ELSE unixepoch() * 1000000 END + advanced + 2592000000000
    FROM sandboxes WHERE sandboxes.id = operations.sandbox
) WHERE due_at IS NULL;

-- A subnet claims the start of its range, in words that sort as the addresses do.
UPDATE resources SET claim = CAST(printf('in the network %s the range from %03d.%03d.%03d.%03d',
    network, octets ->> 0, octets ->> 1, octets ->> 2, octets ->> 3) AS BLOB)
FROM (
    SELECT seq, document ->> 'network_id' AS network, '[' || replace(replace(document ->> 'cidr', '.', ','), '/', ',') || ']' AS octets
    FROM resources WHERE type = 'subnet'
) AS subnets WHERE resources.seq = subnets.seq;
