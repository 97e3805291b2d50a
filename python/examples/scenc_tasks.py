"""verifiers finds a task set by the name of a top-level module. This one makes `vf-eval scenc_tasks` work."""

from scenc.verifiers import ScencTaskset

__all__ = ["ScencTaskset"]
