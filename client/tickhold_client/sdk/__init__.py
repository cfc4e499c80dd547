"""The SDK: `core` and `outbox` decide, `asynchronous` does the I/O, `blocking` waits for it."""
