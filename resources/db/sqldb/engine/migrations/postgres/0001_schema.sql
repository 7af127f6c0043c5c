-- The same schema as SQLite's, whose file explains it.

-- +goose Up
CREATE TABLE sandboxes (
    seq BIGSERIAL PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    project TEXT NOT NULL,
    token TEXT NOT NULL,
    secret TEXT NOT NULL,
    epoch BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    frozen BOOLEAN NOT NULL,
    advanced BIGINT NOT NULL,
    operation_delay BIGINT NOT NULL,
    limits TEXT NOT NULL,
    writer TEXT NOT NULL DEFAULT ''
);

CREATE TABLE resources (
    seq BIGSERIAL PRIMARY KEY,
    sandbox TEXT NOT NULL,
    id TEXT NOT NULL,
    type TEXT NOT NULL,
    parent TEXT NOT NULL,
    name BYTEA NOT NULL,
    status TEXT NOT NULL,
    claim BYTEA,
    operation TEXT NOT NULL,
    document TEXT NOT NULL,
    UNIQUE (sandbox, id)
);
CREATE INDEX resources_list ON resources (sandbox, type, parent, seq);
CREATE INDEX resources_name ON resources (sandbox, type, parent, name, seq);
CREATE INDEX resources_status ON resources (sandbox, type, parent, status, seq);
CREATE UNIQUE INDEX resources_claim ON resources (sandbox, claim) WHERE claim IS NOT NULL;

CREATE TABLE refs (
    sandbox TEXT NOT NULL,
    target TEXT NOT NULL,
    source TEXT NOT NULL,
    field TEXT NOT NULL,
    weak BOOLEAN NOT NULL,
    PRIMARY KEY (sandbox, target, source, field)
);

-- The IPv4 addresses that are taken, as numbers. Two ranges of a pool never touch.
CREATE TABLE address_ranges (
    sandbox TEXT NOT NULL,
    pool TEXT NOT NULL,
    low BIGINT NOT NULL,
    high BIGINT NOT NULL,
    PRIMARY KEY (sandbox, pool, low)
);

CREATE TABLE operations (
    seq BIGSERIAL PRIMARY KEY,
    sandbox TEXT NOT NULL,
    id TEXT NOT NULL,
    listed BOOLEAN NOT NULL,
    status TEXT NOT NULL,
    due_at BIGINT,
    document TEXT NOT NULL,
    UNIQUE (sandbox, id)
);
CREATE INDEX operations_list ON operations (sandbox, listed, seq);
CREATE INDEX operations_status ON operations (sandbox, listed, status, seq);
CREATE INDEX operations_due ON operations (sandbox, due_at, seq) WHERE due_at IS NOT NULL;

-- The table of idempotency/gormstore, whose tenant is the sandbox.
CREATE TABLE idempotency_keys (
    seq BIGSERIAL PRIMARY KEY,
    tenant TEXT NOT NULL,
    scope TEXT NOT NULL,
    key TEXT NOT NULL,
    request TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    owner TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    blocked_until BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    forget_at BIGINT NOT NULL,
    lease_until BIGINT NOT NULL,
    status INTEGER NOT NULL,
    header TEXT NOT NULL,
    body BYTEA,
    UNIQUE (tenant, key, scope)
);
CREATE INDEX idempotency_keys_forget ON idempotency_keys (tenant, forget_at);
CREATE INDEX idempotency_keys_list ON idempotency_keys (tenant, seq);

-- Signing nonces that have been used. They expire in real time.
CREATE TABLE nonces (
    sandbox TEXT NOT NULL,
    nonce BYTEA NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (sandbox, nonce)
);
CREATE INDEX nonces_expiry ON nonces (sandbox, expires_at);

-- What a sandbox has sent. deliver_at, in real time, is set while a webhook waits for delivery.
CREATE TABLE outbox (
    seq BIGSERIAL PRIMARY KEY,
    sandbox TEXT NOT NULL,
    deliver_at BIGINT,
    document TEXT NOT NULL
);
CREATE INDEX outbox_list ON outbox (sandbox, seq);
CREATE INDEX outbox_delivery ON outbox (deliver_at) WHERE deliver_at IS NOT NULL;
