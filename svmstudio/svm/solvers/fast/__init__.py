"""The fast path: SMO on working sets, with Newton steps. Start reading at `driver`."""
