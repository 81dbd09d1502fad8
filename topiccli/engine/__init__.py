"""Running any method over shards: in memory, from disk or on a cluster, with checkpoints."""
