-- The same changes as SQLite's, whose file explains them.

-- +goose Up
ALTER TABLE sandboxes ADD COLUMN emptying TEXT NOT NULL DEFAULT '';
ALTER TABLE sandboxes ADD COLUMN name TEXT NOT NULL DEFAULT '';
UPDATE sandboxes SET operation_delay = -1 WHERE id = 'default';

ALTER TABLE operations ADD COLUMN forget_at BIGINT;
UPDATE operations SET forget_at = (
    SELECT CASE WHEN frozen THEN created_at ELSE extract(epoch FROM now())::BIGINT * 1000000 END + advanced + 2592000000000
    FROM sandboxes WHERE sandboxes.id = operations.sandbox
) WHERE due_at IS NULL;

-- The documents are read as text, since PostgreSQL's JSON functions refuse one with a NUL in a name.
UPDATE resources SET claim = convert_to(format('in the network %s the range from %s.%s.%s.%s',
    network, lpad(octets[1], 3, '0'), lpad(octets[2], 3, '0'), lpad(octets[3], 3, '0'), lpad(octets[4], 3, '0')), 'UTF8')
FROM (
    SELECT seq, substring(document FROM '"network_id":"([^"]+)"') AS network,
        string_to_array(substring(document FROM '"cidr":"([0-9.]+)/'), '.') AS octets
    FROM resources WHERE type = 'subnet'
) AS subnets WHERE resources.seq = subnets.seq;
