"""Tell what a worktree holds that its target branch does not."""

import os
from contextlib import closing

from accord.context import Context, Target
from accord.errors import AccordError, Code
from accord.git.checkouts import Contents, delete_branch, locate
from accord.git.history import has_landed, is_ancestor
from accord.git.merge import Merger
from accord.git.objects import Objects
from accord.git.process import decode_path
from accord.git.status import read_status
from accord.git.worktrees import Worktree
from accord.store.landings import landed_as
from accord.workspaces import artifacts, files
from accord.workspaces.places import holder_of
from accord.workspaces.records import Tenancy
from accord.workspaces.supplies import Supplies


def target_of(context: Context, tenancy: Tenancy) -> Target:
    """The one that the work began from, unless that branch has been deleted."""
    try:
        return context.target(tenancy.target)
    except AccordError as error:
        if error.code != Code.NOT_FOUND:
            raise
    return context.target()


def is_landed(context: Context, commit: str, target: Target) -> bool:
    """By ancestry, by the record of Accord's own landing, or by content after a squash or a rebase."""
    git = context.repository.git
    if is_ancestor(git, commit, target.commit):
        return True
    tips = (target.commit, f"refs/accord/remote/{target.branch}")  # The local branch may lag behind a push.
    if (copy := landed_as(context.store, commit)) and any(is_ancestor(git, copy, each) for each in tips):
        return True
    with closing(Objects(context.scratch.enclose(git))) as objects, closing(Merger(objects, target.commit)) as merger:
        return has_landed(merger, commit, target.commit)


def delete_branch_if_landed(context: Context, tenancy: Tenancy) -> bool:
    repository, branch = context.repository, tenancy.branch
    tip = repository.find_commit(f"refs/heads/{branch}")
    if not tip or holder_of(repository, branch):
        return False
    target = target_of(context, tenancy)
    return branch != target.branch and is_landed(context, tip, target) and delete_branch(repository.git, branch, tip)


def branch_tips(context: Context, worktree: Worktree, tenancy: Tenancy | None) -> dict[str, str]:
    """The branch that the worktree is on and the one that it was given, which its user may have left."""
    names = {worktree.branch, tenancy.branch if tenancy else None}
    return {name: tip for name, tip in context.repository.branches().items() if name in names}


def work_in(context: Context, worktree: Worktree, tenancy: Tenancy, target: Target, supplies: Supplies) -> list[str]:
    """Each as a phrase for a person, as are the rest of these."""
    return unlanded_commits(context, worktree, tenancy, target) + uncommitted_work(worktree, supplies)


def unlanded_commits(context: Context, worktree: Worktree, tenancy: Tenancy | None, target: Target) -> list[str]:
    tips = branch_tips(context, worktree, tenancy)
    work = [f"commits on `{name}`" for name, tip in tips.items() if not is_landed(context, tip, target)]
    head = worktree.head
    if head and head not in tips.values() and not is_landed(context, head, target):
        work.append("commits on a detached HEAD")
    return work


def uncommitted_work(worktree: Worktree, supplies: Supplies | None) -> list[str]:
    """`supplies` is None for a worktree that Accord did not make."""
    edits = read_status(worktree.git)
    kinds = {
        "edits to": [decode_path(edit.path) for edit in edits if not edit.is_untracked],
        "untracked": [decode_path(edit.path) for edit in edits if edit.is_untracked],
    }
    if supplies:
        contents = supplies.checkout.contents()
        kinds["untracked"] = _not_supplied(kinds["untracked"], contents, supplies)
        kinds |= _unseen_by_status(contents, supplies)
    paused = [f"a paused {worktree.in_progress}"] if worktree.in_progress else []
    return paused + [f"{kind} {files.some(paths)}" for kind, paths in kinds.items() if paths]


def changed_submodules(contents: Contents, supplies: Supplies) -> list[str]:
    return [path for path in contents.submodules if supplies.is_work(path)]


def _not_supplied(untracked: list[str], contents: Contents, supplies: Supplies) -> list[str]:
    roots = {path: _root_of(path, contents) for path in untracked}
    work = {root for root in set(roots.values()) if supplies.is_work(root)}
    return [path for path, root in roots.items() if root in work]


def _root_of(path: str, contents: Contents) -> str:
    return next((folder for folder in files.ancestors(path) if folder in contents.extras), path)


def _unseen_by_status(contents: Contents, supplies: Supplies) -> dict[str, list[str]]:
    root = supplies.checkout.path
    copies = {part for path in supplies.copied for part in (path, *files.ancestors(path))}.intersection(contents.extras)
    settings = sorted(path for path in copies if not artifacts.is_dependencies(locate(root, path)))
    return {
        "changes to the ignored": [path for path in settings if supplies.is_work(path)],
        "changes that Git was told to overlook in": [
            path for path in contents.hidden if os.path.lexists(locate(root, path))
        ],
        "changes in the submodule": changed_submodules(contents, supplies),
        "a repository at": [path for path in contents.extras if path.endswith("/.git")],
    }
