"""A difference as its users meet it: one verdict for each distribution that builds on a host."""
