"""Many runs in one action: what to train, doing it, and keeping what was found."""
