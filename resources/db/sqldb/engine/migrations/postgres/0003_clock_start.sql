-- The same change as SQLite's, whose file explains it.

-- +goose Up
ALTER TABLE sandboxes ADD COLUMN clock_start BIGINT NOT NULL DEFAULT 0;
UPDATE sandboxes SET clock_start = created_at;
