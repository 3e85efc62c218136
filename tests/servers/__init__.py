"""Local trackers that the real SDKs talk to, all steered through `base.Tracker`."""
