"""A branch of a git remote that holds a gallery, in one commit with no parent."""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from generator.errors import NokenError
from generator.site.output import MANIFEST

MESSAGE = "Publish the gallery"
PAGES_SETTINGS = {"CNAME", ".nojekyll"}  # GitHub commits these to the branch itself
UNREACHABLE = "Check the remote's address and your access."


@dataclass
class Branch:
    """Only git's plumbing is used, so the local branches, index and files stay as they are."""

    folder: Path  # within the repository
    remote: str
    name: str

    def __post_init__(self) -> None:
        self._git("rev-parse", "--git-dir", remedy="Run `git init`, and add a remote.")
        remedy = f"Run `git remote add {self.remote} URL`."
        self.address = self._git("remote", "get-url", "--push", "--", self.remote, remedy=remedy)

    @property
    def ref(self) -> str:
        return f"refs/heads/{self.name}"

    @cached_property
    def tip(self) -> str:
        """The remote's commit, fetched; or an empty string if it has no such branch."""
        listed = self._git("ls-remote", "--", self.address, self.ref, remedy=UNREACHABLE)
        if not listed:
            return ""
        self._git("fetch", "--no-tags", "--", self.address, self.ref, remedy=UNREACHABLE)
        return listed.split()[0]

    def check(self) -> None:
        """Refuse to replace anything but earlier galleries."""
        self._git("check-ref-format", self.ref, remedy="Give --branch another name.")
        where = f"`{self.name}` on {self.remote}"
        checked_out = self._git("worktree", "list", "--porcelain").split("\n")
        if self.name in ("main", "master") or f"branch {self.ref}" in checked_out:
            raise NokenError(f"publishing would replace {where}.", "Give another --branch.")
        commits = self._git("rev-list", self.tip, remedy=UNREACHABLE).split() if self.tip else []
        for commit in commits:
            if not self._is_gallery(commit) and not self._changed(commit) <= PAGES_SETTINGS:
                raise NokenError(
                    f"publishing would replace {where}, which holds work that Noken did not "
                    f"write: {self._git('show', '--no-patch', '--format=%h, “%s”', commit)}.",
                    "Give another --branch. If nothing on this one is needed, delete it with "
                    f"`git push {self.remote} --delete {self.name}`. Nothing was pushed.",
                )

    def read(self, file: str) -> str:
        return self._git("cat-file", "blob", f"{self.tip}:{file}") if self.tip else ""

    def replace(self, files: dict[str, Path]) -> None:
        """Push the files, by their names on the branch, unless it has moved since `check`."""
        paths = "".join(f"{path.resolve()}\n" for path in files.values())
        store = ["hash-object", "-w", "--no-filters", "--stdin-paths"]
        blobs = self._git(*store, lines=paths, remedy="Rename the file.").split()
        entries = "".join(f"100644 {b}\t{name}\0" for b, name in zip(blobs, files, strict=True))
        with tempfile.TemporaryDirectory(prefix="noken-") as scratch:
            index, remedy = Path(scratch, "index"), "Check the repository with `git fsck`."
            add = ["update-index", "-z", "--index-info"]
            self._git(*add, lines=entries, index=index, remedy=remedy)
            tree = self._git("write-tree", index=index, remedy=remedy)
        remedy = "Check that git knows your name and email."
        commit = self._git("commit-tree", "-m", MESSAGE, tree, remedy=remedy)
        lease = f"--force-with-lease={self.ref}:{self.tip}"
        push = ["push", "--no-follow-tags", lease, "--", self.remote, f"{commit}:{self.ref}"]
        self._git(*push, remedy=f"{UNREACHABLE} The branch must allow forced pushes.")

    def _is_gallery(self, commit: str) -> bool:
        subject = self._git("show", "--no-patch", "--format=%s", commit)
        has_manifest = self._git("ls-tree", "--full-tree", commit, MANIFEST)
        return subject == MESSAGE and bool(has_manifest)

    def _changed(self, commit: str) -> set[str]:
        options = ["--root", "-m", "-r", "--no-commit-id", "--name-only"]
        return set(self._git("diff-tree", *options, commit, remedy=UNREACHABLE).splitlines())

    def _git(
        self, *arguments: str, remedy: str = "", lines: str = "", index: Path | None = None
    ) -> str:
        """Git's output. Without a remedy to offer, failing is an answer: an empty one."""
        done = subprocess.run(
            ["git", *arguments],
            cwd=self.folder,
            env=os.environ | ({"GIT_INDEX_FILE": str(index)} if index else {}),
            input=os.fsencode(lines),
            capture_output=True,
            check=False,
        )
        if done.returncode and remedy:
            said = os.fsdecode(done.stderr).strip().split("\n")
            causes = [line for line in said if line.startswith(("fatal", "error", " ! "))]
            problem = causes[0].strip() if causes else said[-1]
            raise NokenError(problem or f"`git {' '.join(arguments)}` failed.", remedy)
        return "" if done.returncode else os.fsdecode(done.stdout).strip()
