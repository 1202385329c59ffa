"""Recording from live devices."""
