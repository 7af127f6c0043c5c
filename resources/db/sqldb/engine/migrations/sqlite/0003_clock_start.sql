-- +goose Up
-- Where a frozen clock stands. A copy or a loaded state takes that from its source, and keeps its own created_at.
ALTER TABLE sandboxes ADD COLUMN clock_start BIGINT NOT NULL DEFAULT 0;
UPDATE sandboxes SET clock_start = created_at;
