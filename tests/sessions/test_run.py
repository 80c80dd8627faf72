import json
from pathlib import Path

import pytest
from sessions.scripts import HOSTILE, OWN_FILE, activities, agent, once_landed, row_of, tasks, wait_for

BRANCH = "feature/goal"
CALLER = "printf 'import billing\\n\\n\\ndef pay():\\n    return billing.%s(1)\\n' > checkout.py"


def test_tasks_land_on_a_new_branch_and_the_users_checkout_is_left_as_it_was(shop):
    shop.write({"greeting.txt": "Edited\n", "notes.txt": "Mine\n"})
    shop.git("add", "notes.txt")
    before = shop.git("status", "--porcelain=v2", "--branch")
    reply = shop.accord("run", "Goal", *tasks("One", "Two", "Nothing"), *agent(work_3="true"))

    session = reply.data
    assert (reply.status, session["state"], session["branch"], session["pull_request"]) == (0, "COMPLETE", BRANCH, None)
    assert session["history"][:2] + session["history"][-3:] == ["STARTED", "WORKING", "VALIDATING", "READY", "COMPLETE"]
    assert activities(session) == {"agent-1": "landed", "agent-2": "landed", "agent-3": "no change"}
    assert shop.files_on(BRANCH) - shop.files_on("main") == {"file-1.txt", "file-2.txt"}
    assert "One\n\nWrote my file.\n\nAccord-Agent: agent-1" in shop.git("log", "--format=%B", BRANCH)
    assert shop.git("status", "--porcelain=v2", "--branch") == before
    assert shop.git("branch", "--format=%(refname:short)").split() == [BRANCH, "main"]
    assert shop.accord("workspace", "list").data["workspaces"] == []
    assert "There is no remote" in session["notes"][0]
    assert session["next_steps"][-1].endswith(f"accord land {BRANCH}")
    assert shop.accord("land", BRANCH).status == 0


def test_a_branch_named_like_the_prefix_is_stepped_around(shop):
    shop.git("branch", "feature")
    session = shop.accord("run", "Goal", *tasks("One"), *agent()).data
    assert (session["state"], session["branch"]) == ("COMPLETE", "feature-goal")


def test_the_users_own_branch_is_the_feature_branch(shop):
    shop.git("switch", "--quiet", "--create", "mine")
    shop.write({"greeting.txt": "Edited\n"})
    session = shop.accord("run", "Goal", *tasks("One"), *agent()).data
    assert (session["state"], session["branch"]) == ("COMPLETE", "mine")
    assert (shop.read("file-1.txt"), shop.git("status", "--porcelain")) == ("agent-1\n", "M greeting.txt")


def test_work_that_meets_the_users_edit_waits_and_overwrites_nothing(shop):
    shop.git("switch", "--quiet", "--create", "mine")
    shop.write({"greeting.txt": "Edited\n"})
    session = shop.accord("run", "Goal", *tasks("One"), *agent("echo Hola > greeting.txt")).data
    assert (session["state"], activities(session), shop.read("greeting.txt")) == (
        "FAILED",
        {"agent-1": "stuck"},
        "Edited\n",
    )
    shop.git("restore", "greeting.txt")
    assert (shop.accord("retry").data["state"], shop.read("greeting.txt")) == ("COMPLETE", "Hola\n")


def test_a_session_that_changes_nothing_leaves_no_branch(shop):
    session = shop.accord("run", "Goal", *tasks("Look"), *agent("true")).data
    assert (session["state"], shop.git("branch", "--format=%(refname:short)")) == ("COMPLETE", "main")


def test_a_goal_and_a_title_stay_text(shop, tmp_path):
    script = 'printf %s "$ACCORD_TASK_TITLE" > title.txt; cat > briefing.txt'
    session = shop.accord("run", *tasks(HOSTILE), *agent(script), "--", HOSTILE).data
    branch = session["branch"]
    assert (session["state"], branch) == ("COMPLETE", "feature/fix-it-s-touch-pwned-touch-pwned-rm-rf-0-s")
    assert shop.git("show", f"{branch}:title.txt") == session["goal"] == HOSTILE
    assert shop.git("show", f"{branch}:briefing.txt").count(HOSTILE) == 2
    assert shop.git("log", "-1", "--format=%B", branch).startswith(HOSTILE)
    assert [*tmp_path.rglob("pwned"), *Path.home().rglob("pwned")] == []


def test_no_more_than_max_agents_run_at_once_and_a_task_waits_for_what_it_needs(shop, tmp_path):
    plan = [{"title": "One"}, {"title": "Two"}, {"title": "Three"}, {"title": "Last", "depends_on": [0, 1, 2]}]
    (tmp_path / "plan.json").write_text(json.dumps(plan))
    log = tmp_path / "log"
    two_began = wait_for(f'[ "$(grep -c + {log})" -ge 2 ]')
    script = agent(f"echo + >> {log}; {two_began}; {OWN_FILE}; echo - >> {log}", work_4="cat file-* > all.txt")
    assert shop.accord("run", "Goal", "--plan", tmp_path / "plan.json", "--max-agents=2", *script).status == 0
    assert log.read_text().split()[:3] == ["+", "+", "-"]
    assert shop.git("show", f"{BRANCH}:all.txt").split() == ["agent-1", "agent-2", "agent-3"]


@pytest.mark.parametrize(
    ("answer", "titles"),
    [
        ('Here {is} my plan: {"tasks": [{"title": "A"}, {"title": "B", "depends_on": [0]}]} Good luck.', ["A", "B"]),
        ('{"tasks": [{"title": "A", "depends_on": [0]}]}', ["Goal"]),
        ("I would rather not.", ["Goal"]),
    ],
)
def test_a_planner_makes_the_plan_and_its_own_edits_go_nowhere(shop, answer, titles):
    session = shop.accord("run", "Goal", *agent(plan=f"touch stray; echo '{answer}'")).data
    assert (session["state"], [row["title"] for row in session["agents"][1:]]) == ("COMPLETE", titles)
    assert "stray" not in shop.files_on(BRANCH)


def test_a_template_is_a_plan(shop):
    session = shop.accord("run", "Goal", "--template=debug-issue", *agent("true")).data
    planned = shop.accord("project", "template", "debug-issue").data["tasks"]
    assert [(row["title"], row["activity"]) for row in session["agents"]] == [
        (t["title"], "no change") for t in planned
    ]


def test_a_textual_conflict_goes_back_to_its_agent_with_the_report(shop, tmp_path):
    script = agent(
        work_1=f"{wait_for(f'[ -e {tmp_path}/began ]')}; echo Bonjour > greeting.txt",
        work_2=f"touch {tmp_path}/began; {once_landed('Bonjour', 'greeting.txt')}; echo Hola > greeting.txt",
        resolve_2=f"cat - greeting.txt > {tmp_path}/seen; echo Bonjour, Hola > greeting.txt",
    )
    session = shop.accord("run", "Goal", *tasks("French", "Spanish"), *script).data
    assert (session["state"], "RESOLVING" in session["history"]) == ("COMPLETE", True)
    assert shop.git("show", f"{BRANCH}:greeting.txt") == "Bonjour, Hola"
    seen = (tmp_path / "seen").read_text()
    assert all(
        part in seen for part in ("It conflicts with `feature/goal` in greeting.txt", "by `agent-1`", "\n<<<<<<<")
    )


def semantic_conflict(tmp_path, resolve):
    return agent(
        work_1=f"{wait_for(f'[ -e {tmp_path}/began ]')}; sed -i s/charge/charge_card/ billing.py",
        work_2=f"touch {tmp_path}/began; {once_landed('charge_card', 'billing.py')}; {CALLER % 'charge'}",
        resolve_2=resolve,
    )


def test_a_semantic_conflict_goes_back_too(shop, tmp_path):
    script = semantic_conflict(tmp_path, f"grep -q checkout.py:5 && {CALLER % 'charge_card'}")
    assert shop.accord("run", "Goal", *tasks("Rename", "Call"), *script).data["state"] == "COMPLETE"
    assert "charge_card(1)" in shop.git("show", f"{BRANCH}:checkout.py")


def test_a_conflict_that_its_agent_ignores_does_not_land_until_the_operator_mends_it(shop, tmp_path):
    session = shop.accord("run", "Goal", *tasks("Rename", "Call"), *semantic_conflict(tmp_path, "true")).data
    assert (session["state"], "checkout.py" in shop.files_on(BRANCH)) == ("FAILED", False)
    assert shop.accord("retry", "task-2").data["state"] == "FAILED"

    caller = Path(row_of(session, "agent-2")["workspace"], "checkout.py")
    caller.write_text(caller.read_text().replace("charge", "charge_card"))
    assert shop.accord("retry", "agent/task-2").data["state"] == "COMPLETE"


def test_work_that_keeps_failing_its_check_goes_to_the_operator(shop):
    shop.commit({"accord.toml": "[queue]\nmax_retries = 1\n"})
    session = shop.accord("run", "Goal", *tasks("Break"), *agent("echo BAD >> greeting.txt")).data
    row = row_of(session, "agent-1")
    assert (session["state"], row["activity"], len(row["logs"])) == ("FAILED", "stuck", 2)
    assert "came back from the queue 2 times" in row["detail"]


def test_a_commit_that_is_refused_goes_back_to_its_agent(shop):
    script = agent(work=f"echo KEY=1 > .env; {OWN_FILE}", revise="grep -q 'looks like a secret' && rm .env")
    assert shop.accord("run", "Goal", *tasks("One"), *script).data["state"] == "COMPLETE"
    assert shop.files_on(BRANCH) - shop.files_on("main") == {"file-1.txt"}


def test_a_failed_validation_gets_a_fix_agent(shop):
    script = agent(fix="grep -q 'no changelog' && touch CHANGES")
    validate = "--validate=test -e CHANGES || { echo no changelog; exit 1; }"
    session = shop.accord("run", "Goal", *tasks("One"), validate, *script).data
    assert (session["state"], session["fix_cycles"], "FIX_CYCLE" in session["history"]) == ("COMPLETE", 1, True)
    assert "CHANGES" in shop.files_on(BRANCH)


def test_fix_cycles_come_to_an_end(shop):
    shop.commit({"accord.toml": '[session]\nmax_fix_cycles = 2\nvalidate = "exit 1"\n'})
    reply = shop.accord("run", "Goal", *tasks("One"), *agent())
    assert (reply.status, reply.data["state"], len(reply.data["agents"])) == (1, "FAILED", 3)
    assert "no fix cycle is left" in shop.screen("session")


def test_validation_meets_what_the_base_has_become(shop):
    rename_on_main = f"cd {shop.path} && sed -i s/charge/charge_card/ billing.py && git commit -qam Rename"
    script = agent(
        work=f"{CALLER % 'charge'}; {rename_on_main}", fix=f"grep -q card billing.py && {CALLER % 'charge_card'}"
    )
    session = shop.accord("run", "Goal", *tasks("Call"), *script).data
    assert (session["state"], session["fix_cycles"]) == ("COMPLETE", 1)
    assert shop.git("merge-base", "main", BRANCH) == shop.git("rev-parse", "main")


def test_a_branch_that_fails_by_itself_is_mended_first(shop):
    shop.commit({"broken.txt": "BAD\n"})
    session = shop.accord("run", "Goal", *tasks("One"), *agent(work_2="rm broken.txt")).data
    assert (session["state"], activities(session)) == ("COMPLETE", {"agent-1": "landed", "agent-2": "landed"})


def test_with_review_required_another_program_reviews(shop):
    def verdict(word):
        return f"""echo '{{"verdict": "{word}", "comments": "Say please."}}'"""

    author = agent(revise="grep -q 'Say please.' && echo please >> file-1.txt", review="exit 1")
    reviewer = agent(f"if grep -q please file-1.txt; then {verdict('approve')}; else {verdict('request_changes')}; fi")
    session = shop.accord("run", "Goal", *tasks("One"), "--review", *author, *reviewer).data
    assert (session["state"], len(row_of(session, "reviewer-1")["logs"])) == ("COMPLETE", 2)
    assert shop.git("show", f"{BRANCH}:file-1.txt") == "agent-1\nplease"


@pytest.mark.parametrize(
    ("options", "script", "why"),
    [
        (["--review"], OWN_FILE, "gave no verdict"),
        ([], "echo '[gate]' > accord.toml", "waits for your own review"),
    ],
)
def test_what_no_agent_has_approved_waits_for_the_operator(shop, options, script, why):
    session = shop.accord("run", "Goal", *tasks("One"), *options, *agent(script)).data
    assert session["state"] == "FAILED"
    assert why in row_of(session, "agent-1")["detail"]
    assert shop.accord("review", "approve", "1").status == 0
    assert shop.accord("run", "--resume").data["state"] == "COMPLETE"


def test_an_agent_of_a_session_cannot_steer_it(shop):
    shop.accord("run", "Goal", *tasks("One"), *agent("exit 1"))
    for words in (["cancel"], ["retry"], ["run", "More", *agent()]):
        assert shop.accord(*words, ACCORD_AGENT="agent-1").error["code"] == "FORBIDDEN"


@pytest.mark.parametrize(
    ("words", "part"),
    [
        (["run"], "needs a goal"),
        (["run", "Goal"], "No agent client is on the PATH"),
        (["run", "Goal", "--agent=claud"], "Did you mean `claude`?"),
        (["run", "Goal", "--agent=codex"], "`codex` is not on the PATH"),
        (["run", "Goal", "--task=A", "--template=debug-issue", *agent()], "Give only one"),
        (["run", "Goal", "--plan=absent.md", *agent()], "cannot be read"),
        (["run", "Goal", "--plan=cycle.json", *agent()], "cycle"),
        (["run", "Goal", "--branch=main", *agent()], "cannot be the feature branch"),
        (["run", "Goal", "--branch=a..b", *agent()], "does not allow"),
        (["run", "Goal", "--max-agents=0", *agent()], "max_agents"),
        (["run", "Goal", "--resume"], "keeps its goal"),
        (["run", "--resume"], "no session yet"),
        (["session", "7"], "no session 7"),
        (["cancel"], "no session yet"),
    ],
)
def test_a_mistake_gets_a_clear_error_and_leaves_nothing(shop, words, part):
    shop.write({"cycle.json": '[{"title": "A", "depends_on": [0]}]'})
    error = shop.accord(*words).error
    assert part in " ".join([error["message"], *error["hints"]])
    assert (shop.git("branch", "--format=%(refname:short)"), shop.accord("project", "list").data) == ("main", [])


def test_with_no_check_no_agent_is_started(repo):
    assert repo.accord("run", "Goal", *agent()).error["code"] == "NO_CHECKS"


def test_a_goal_whose_branch_has_landed_starts_again_from_the_target(shop):
    shop.accord("run", "Goal", *tasks("One"), *agent())
    assert shop.accord("land", BRANCH).status == 0
    shop.commit({"later.txt": "Later\n"})
    session = shop.accord("run", "Goal", *tasks("Two"), *agent("cat later.txt > copy.txt")).data
    assert (session["state"], session["branch"]) == ("COMPLETE", f"{BRANCH}-2")


def test_a_conflict_with_the_base_fails_validation_even_in_a_path_that_is_not_analysed(shop):
    shop.commit({"accord.toml": '[analysis]\nignore_paths = ["*.txt"]\n[session]\nmax_fix_cycles = 0\n'})
    work = f"echo Hi > greeting.txt; cd {shop.path} && echo Ho > greeting.txt && git commit -qam Greet"
    session = shop.accord("run", "Goal", *tasks("Greet"), *agent(work)).data
    assert session["state"] == "FAILED"
    assert "greeting.txt" in session["validation"]["collisions"][0]


def test_a_plan_may_have_a_line_break_or_half_a_character_in_a_string(shop, tmp_path):
    (tmp_path / "plan").write_text('{"tasks": [{"title": "One \\ud83d", "description": "Two\nlines"}]}')
    session = shop.accord("run", "Goal", *agent(plan=f"cat {tmp_path}/plan")).data
    assert (session["state"], row_of(session, "agent-1")["title"]) == ("COMPLETE", "One ?")


def test_a_failing_target_is_no_task_for_a_session_on_another_branch(shop):
    shop.accord("run", "Goal", *tasks("Crash"), *agent("exit 3"))
    shop.commit({"broken.txt": "BAD\n"})
    shop.branch("other", {"other.txt": "Fine\n"})
    assert shop.accord("land", "other").data["rejected"][0]["code"] == "TARGET_FAILING"
    assert [row["title"] for row in shop.accord("session").data["agents"]] == ["Crash"]


def test_changes_that_the_operator_asks_for_go_to_the_agent(shop):
    author = agent(revise="grep -q 'Say please.' && echo please >> file-1.txt")
    assert shop.accord("run", "Goal", *tasks("One"), "--review", *author).data["state"] == "FAILED"
    assert shop.accord("review", "post", "1", "request_changes", "--comments=Say please.").status == 0
    approving = agent(revise="echo please >> file-1.txt", review="""echo '{"verdict": "approve"}'""")
    assert shop.accord("run", "--resume", *approving).data["state"] == "COMPLETE"
    assert shop.git("show", f"{BRANCH}:file-1.txt") == "agent-1\nplease"


def test_a_secret_in_an_agents_last_words_is_not_committed(shop):
    shop.commit({".gitignore": ".env\n", ".worktreeinclude": ".env\n"})
    shop.write({".env": "DB_PASSWORD=tr0ub4dor\n"})
    session = shop.accord("run", "Goal", *tasks("One"), *agent(f"{OWN_FILE}; cat .env")).data
    assert session["state"] == "COMPLETE"
    assert "Wrote my file.\nDB_PASSWORD=[hidden]" in shop.git("log", "--format=%B", BRANCH)


def test_an_agent_of_the_users_own_keeps_its_name_and_its_worktree(shop):
    theirs = shop.worktree("theirs")
    shop.accord("agent", "register", "agent-1", "--worktree", theirs.path)
    assert shop.accord("run", "Goal", *tasks("One"), *agent()).data["state"] == "COMPLETE"
    theirs.write({"theirs.txt": "Theirs\n"})
    assert shop.accord("task", "finish", "Mine", "--agent=agent-1").data["next"] == "queue"


def test_what_the_base_has_gained_is_not_held_against_a_fix(shop):
    key = "echo '-----BEGIN RSA PRIVATE'' KEY-----' > fixture.pem; git add fixture.pem"
    on_main = f"cd {shop.path}; {key}; sed -i s/charge/charge_card/ billing.py; git commit -qam Rename"
    script = agent(work=f"{CALLER % 'charge'}; {on_main}", fix=CALLER % "charge_card")
    session = shop.accord("run", "Goal", *tasks("Call"), *script).data
    assert session["state"] == "COMPLETE", session["agents"]


@pytest.mark.parametrize(("strategy", "settled"), [("squash", "Both"), ("rebase", "Mine")])
def test_a_conflict_with_the_base_stays_settled(shop, strategy, settled):
    shop.commit({"accord.toml": f'[queue]\nstrategy = "{strategy}"\n'})
    on_main = f"cd {shop.path}; echo Main > greeting.txt; git commit -qam Main"
    script = agent(work=f"echo Mine > greeting.txt; {on_main}", fix=f"echo {settled} > greeting.txt")
    session = shop.accord("run", "Goal", *tasks("One"), *script).data
    assert (session["state"], session["fix_cycles"]) == ("COMPLETE", 1)
    assert shop.git("show", f"{BRANCH}:greeting.txt") == settled
