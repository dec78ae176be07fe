"""Measurements that the docs report. The tests use the same baselines."""
