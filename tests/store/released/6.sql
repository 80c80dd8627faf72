BEGIN TRANSACTION;
CREATE TABLE agents (
    id TEXT PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    role TEXT,
    model TEXT,
    capabilities JSON NOT NULL,
    worktree TEXT,
    registered_at TEXT NOT NULL,
    last_seen_at TEXT NOT NULL
);
INSERT INTO "agents" VALUES('ada','ada','ada','implementer','small','["python"]','/srv/home/.local/share/accord/shop-cebbfc4c/1','2027-01-02T13:14:05.672Z','2027-01-02T13:14:07.519Z');
INSERT INTO "agents" VALUES('operator','operator','operator',NULL,NULL,'[]',NULL,'2027-01-02T13:14:06.121Z','2027-01-02T13:14:06.264Z');
INSERT INTO "agents" VALUES('bob','bob','bob',NULL,NULL,'[]','/srv/home/.local/share/accord/shop-cebbfc4c/2','2027-01-02T13:14:06.368Z','2027-01-02T13:14:07.440Z');
INSERT INTO "agents" VALUES('stripe','stripe','stripe',NULL,NULL,'[]',NULL,'2027-01-02T13:14:07.913Z','2027-01-02T13:14:07.913Z');
INSERT INTO "agents" VALUES('paypal','paypal','paypal',NULL,NULL,'[]',NULL,'2027-01-02T13:14:07.967Z','2027-01-02T13:14:08.142Z');
INSERT INTO "agents" VALUES('agent-5','agent-5','agent-5',NULL,NULL,'[]',NULL,'2027-01-02T13:14:08.265Z','2027-01-02T13:14:08.407Z');
CREATE TABLE approvals (
    intent_id TEXT NOT NULL REFERENCES intents,
    patch_id TEXT NOT NULL,
    approver TEXT NOT NULL,
    by_operator BOOLEAN NOT NULL,
    PRIMARY KEY (intent_id, patch_id, approver)
);
INSERT INTO "approvals" VALUES('i-1','0b0be3b678f6b218341b76c5ac8eeec28cc1fd48','bob',0);
INSERT INTO "approvals" VALUES('i-2','7aa0720a16fc41707fb5c9af9781172c057a6000','ada',0);
CREATE TABLE assessments (
    id TEXT PRIMARY KEY,
    agent_id TEXT NOT NULL REFERENCES agents,
    intent_id TEXT NOT NULL REFERENCES intents,
    related_intent_id TEXT NOT NULL REFERENCES intents,
    verdict TEXT NOT NULL,
    action TEXT NOT NULL,
    rationale TEXT NOT NULL,
    created_at TEXT NOT NULL
);
INSERT INTO "assessments" VALUES('a-1','paypal','i-4','i-3','conflicts','waiting','It goes first','2027-01-02T13:14:08.090Z');
CREATE TABLE chain_head (seq BIGINT NOT NULL, hash TEXT NOT NULL);
INSERT INTO "chain_head" VALUES(92,'1c888a42e8a7d6a98bb5f61f50d607a34c86604b1d4c699b853fba780285f8af');
CREATE TABLE changesets (
    id TEXT PRIMARY KEY,
    intent_id TEXT NOT NULL REFERENCES intents,
    revision INTEGER NOT NULL,
    agent_id TEXT NOT NULL REFERENCES agents,
    model TEXT,
    summary TEXT NOT NULL,
    status TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    git_ref TEXT NOT NULL,
    base_ref TEXT NOT NULL,
    target TEXT NOT NULL,
    branch TEXT NOT NULL,
    worktree TEXT,
    worktree_tree TEXT,
    uncommitted JSON NOT NULL,
    files JSON NOT NULL,
    symbols JSON NOT NULL,
    contracts JSON NOT NULL,
    dependencies JSON NOT NULL,
    tests JSON NOT NULL,
    decisions JSON NOT NULL,
    provenance JSON NOT NULL,
    patch_id TEXT,
    queued BOOLEAN NOT NULL,
    verification TEXT,
    landed_commit TEXT,
    created_at TEXT NOT NULL,
    UNIQUE (intent_id, revision)
);
INSERT INTO "changesets" VALUES('cs-1','i-1',1,'ada','small','Write the notes','COMMITTED','cdc6bf55597f553d40cac22020b74172bdb1ee02','bd77454cffcd285892b8641681c92f1601dee92f','f9ad406bde2c9003b879fa1a0a86151b739e7ac8','main','agent/task-3','/srv/home/.local/share/accord/shop-cebbfc4c/1','cdc6bf55597f553d40cac22020b74172bdb1ee02','[]','["notes.txt"]','[]','[]','[]','[]','[]','{}','0b0be3b678f6b218341b76c5ac8eeec28cc1fd48',0,'VERIFIED','d8f177990cae4099d4b7b3a27cc6117831b9e559','2027-01-02T13:14:06.924Z');
INSERT INTO "changesets" VALUES('cs-2','i-2',1,'bob',NULL,'Break the build','PROVISIONAL','5b2e5dd3dbe08c33979a0cde44f6746901ae0b95','a99ea88443d65c86206cf526d5e2b5966b6a6562','f9ad406bde2c9003b879fa1a0a86151b739e7ac8','main','agent/task-2','/srv/home/.local/share/accord/shop-cebbfc4c/2','5b2e5dd3dbe08c33979a0cde44f6746901ae0b95','[]','["bad.txt"]','[]','[]','[]','[]','[]','{}','7aa0720a16fc41707fb5c9af9781172c057a6000',0,NULL,NULL,'2027-01-02T13:14:07.406Z');
INSERT INTO "changesets" VALUES('cs-3','i-5',1,'agent-5',NULL,'Into French','COMMITTED','54ca6a52742cdedc26a6b39e3ec3890af24d0df6','4441341c9df751be8ae5679d022454cfb48505e9','d8f177990cae4099d4b7b3a27cc6117831b9e559','feature/translate','agent/task-5','/srv/home/.local/share/accord/shop-cebbfc4c/3','54ca6a52742cdedc26a6b39e3ec3890af24d0df6','[]','["README.fr"]','[]','[]','[]','[]','[]','{}',NULL,0,'VERIFIED','ce3f233ae06f23487b2bc09fbf0139578ecc5f83','2027-01-02T13:14:08.399Z');
CREATE TABLE check_runs (
    check_id BIGINT PRIMARY KEY,
    task_id BIGINT NOT NULL REFERENCES tasks,
    command TEXT NOT NULL,
    exit_code INTEGER,
    passed BOOLEAN NOT NULL,
    duration_seconds DOUBLE PRECISION NOT NULL,
    stdout TEXT NOT NULL,
    stderr TEXT NOT NULL
);
INSERT INTO "check_runs" VALUES(1,1,'check test',0,1,0.001,'Tested
','');
CREATE TABLE claims (
    id TEXT PRIMARY KEY REFERENCES leases ON DELETE CASCADE,
    intent_id TEXT NOT NULL REFERENCES intents,
    scope JSON NOT NULL,
    reason TEXT
);
INSERT INTO "claims" VALUES('c-1','i-4','{"kind":"symbol","key":"charge","operation":"extend"}',NULL);
CREATE TABLE context_entries (
    id BIGINT PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    key TEXT NOT NULL,
    content TEXT NOT NULL,
    tags JSON NOT NULL,
    author TEXT NOT NULL,
    is_current BOOLEAN NOT NULL,
    folded TEXT NOT NULL,
    updated_at TEXT NOT NULL
);
INSERT INTO "context_entries" VALUES(1,1,'style','Short lines','["task-4"]','operator',0,'style
short lines','2027-01-02T13:14:06.215Z');
INSERT INTO "context_entries" VALUES(2,1,'style','Very short lines','[]','operator',1,'style
very short lines','2027-01-02T13:14:06.264Z');
CREATE TABLE context_terms (
    project_id BIGINT NOT NULL,
    term TEXT NOT NULL,
    entry_id BIGINT NOT NULL REFERENCES context_entries,
    weight DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (project_id, term, entry_id)
);
INSERT INTO "context_terms" VALUES(1,'veri',2,7.10227272727272818109e-01);
INSERT INTO "context_terms" VALUES(1,'short',2,7.10227272727272818109e-01);
INSERT INTO "context_terms" VALUES(1,'line',2,7.10227272727272818109e-01);
INSERT INTO "context_terms" VALUES(1,'style',2,8.80281690140845118897e-01);
CREATE TABLE counters (name TEXT PRIMARY KEY, value BIGINT NOT NULL);
INSERT INTO "counters" VALUES('projects',2);
INSERT INTO "counters" VALUES('tasks',5);
INSERT INTO "counters" VALUES('decisions',2);
INSERT INTO "counters" VALUES('context_entries',2);
INSERT INTO "counters" VALUES('discussions',1);
INSERT INTO "counters" VALUES('posts',1);
INSERT INTO "counters" VALUES('messages',12);
INSERT INTO "counters" VALUES('intents',5);
INSERT INTO "counters" VALUES('check_runs',1);
INSERT INTO "counters" VALUES('changesets',3);
INSERT INTO "counters" VALUES('submissions',2);
INSERT INTO "counters" VALUES('reviews',2);
INSERT INTO "counters" VALUES('queue_entries',3);
INSERT INTO "counters" VALUES('claims',1);
INSERT INTO "counters" VALUES('assessments',1);
INSERT INTO "counters" VALUES('sessions',1);
INSERT INTO "counters" VALUES('turns',1);
CREATE TABLE decisions (
    id BIGINT PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    decision TEXT NOT NULL,
    rationale TEXT NOT NULL,
    author TEXT NOT NULL,
    superseded_by BIGINT REFERENCES decisions,
    created_at TEXT NOT NULL
);
INSERT INTO "decisions" VALUES(1,1,'Use tabs','','operator',2,'2027-01-02T13:14:06.121Z');
INSERT INTO "decisions" VALUES(2,1,'Use spaces','','operator',NULL,'2027-01-02T13:14:06.167Z');
CREATE TABLE deliveries (target TEXT PRIMARY KEY, new_commit TEXT NOT NULL, cargo JSON NOT NULL);
CREATE TABLE discussions (
    id BIGINT PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    topic TEXT NOT NULL,
    status TEXT NOT NULL,
    opened_by TEXT NOT NULL,
    conflict_id TEXT REFERENCES findings,
    resolution TEXT NOT NULL,
    decision_id BIGINT REFERENCES decisions,
    created_at TEXT NOT NULL,
    resolved_at TEXT
);
INSERT INTO "discussions" VALUES(1,1,'Cents or dollars?','open','ada',NULL,'',NULL,'2027-01-02T13:14:06.317Z',NULL);
CREATE TABLE events (
    seq BIGINT PRIMARY KEY,
    at TEXT NOT NULL,
    kind TEXT NOT NULL,
    actor TEXT NOT NULL,
    subject TEXT NOT NULL,
    payload TEXT NOT NULL,
    previous_hash TEXT NOT NULL,
    hash TEXT NOT NULL
);
INSERT INTO "events" VALUES(1,'2027-01-02T13:14:05.596Z','check.set','operator','test','{"check":{"run":["sh","-c","echo Tested; test ! -e bad.txt"],"timeout":1800,"paths":[]}}','','6a0707c9afcaeaf31724b907af2b7b8ed109d6d8ae9012e66a0e135e2779db57');
INSERT INTO "events" VALUES(2,'2027-01-02T13:14:05.672Z','agent.appeared','ada','ada','{}','6a0707c9afcaeaf31724b907af2b7b8ed109d6d8ae9012e66a0e135e2779db57','7ccde9e0825e3e7db32fdf478413207140615c1727207d50b7710d7d08da6a37');
INSERT INTO "events" VALUES(3,'2027-01-02T13:14:05.672Z','agent.registered','ada','ada','{"role":"implementer","model":"small","capabilities":["python"],"worktree":"/srv/shop"}','7ccde9e0825e3e7db32fdf478413207140615c1727207d50b7710d7d08da6a37','829be55217bbfacbf661ecfc05b3f55b831467cb466ce9da093d8e8efe4df0d2');
INSERT INTO "events" VALUES(4,'2027-01-02T13:14:05.744Z','project.created','operator','project-1','{"goal":"Ship the shop ☃"}','829be55217bbfacbf661ecfc05b3f55b831467cb466ce9da093d8e8efe4df0d2','ec5bfb2521e501e00a3b84bce2ddee4efcb54b28009edd58b6426f07ea7d8613');
INSERT INTO "events" VALUES(5,'2027-01-02T13:14:05.853Z','task.created','operator','task-1','{"title":"Write the notes"}','ec5bfb2521e501e00a3b84bce2ddee4efcb54b28009edd58b6426f07ea7d8613','72ab4e3a1f8321198536311ebb47dd326f5baaa4fb91903b0058769ae69eb68f');
INSERT INTO "events" VALUES(6,'2027-01-02T13:14:05.926Z','task.created','operator','task-2','{"title":"Break the build"}','72ab4e3a1f8321198536311ebb47dd326f5baaa4fb91903b0058769ae69eb68f','19baef83bed7e159796d4708ed9b3fc918b921f26cecd501de326cc238118440');
INSERT INTO "events" VALUES(7,'2027-01-02T13:14:05.999Z','task.created','operator','task-3','{"title":"Rename charge"}','19baef83bed7e159796d4708ed9b3fc918b921f26cecd501de326cc238118440','75d7159ba3ae772b4175586ceba339adb90b4130a41dbf93e79756d909fd5d95');
INSERT INTO "events" VALUES(8,'2027-01-02T13:14:06.071Z','task.created','operator','task-4','{"title":"Announce it"}','75d7159ba3ae772b4175586ceba339adb90b4130a41dbf93e79756d909fd5d95','a285e41841b3ae5738687a0ed4ec9da7c56a6cdecee6776b17dd55195ecacc13');
INSERT INTO "events" VALUES(9,'2027-01-02T13:14:06.121Z','agent.appeared','operator','operator','{}','a285e41841b3ae5738687a0ed4ec9da7c56a6cdecee6776b17dd55195ecacc13','71c184c092ae1ac89ca1a954d900a6d13e90378ae7c2bcab38fa7a313bbe3ad0');
INSERT INTO "events" VALUES(10,'2027-01-02T13:14:06.121Z','decision.recorded','operator','project-1','{"decision":1,"text":"Use tabs"}','71c184c092ae1ac89ca1a954d900a6d13e90378ae7c2bcab38fa7a313bbe3ad0','6a92f4301ac5a49635e1bbe8f4309e3dd40cd380500b526e1a033e559cb27b3c');
INSERT INTO "events" VALUES(11,'2027-01-02T13:14:06.167Z','decision.recorded','operator','project-1','{"decision":2,"text":"Use spaces"}','6a92f4301ac5a49635e1bbe8f4309e3dd40cd380500b526e1a033e559cb27b3c','5332b1478b0aa88f6cef6e6d15c753273e8a09812ba2ec65ed776fc857f19227');
INSERT INTO "events" VALUES(12,'2027-01-02T13:14:06.215Z','context.saved','operator','project-1','{"key":"style","entry":1}','5332b1478b0aa88f6cef6e6d15c753273e8a09812ba2ec65ed776fc857f19227','235253618af2583658ea54068e413bf082d7adff900b9ff2c9e4de2c0dd7cc1d');
INSERT INTO "events" VALUES(13,'2027-01-02T13:14:06.264Z','context.saved','operator','project-1','{"key":"style","entry":2}','235253618af2583658ea54068e413bf082d7adff900b9ff2c9e4de2c0dd7cc1d','f53bf1646bf5b2cde5fcbf187b1ec8f76e61cdbcfdbc9f3cab084fe62bb1765b');
INSERT INTO "events" VALUES(14,'2027-01-02T13:14:06.317Z','discussion.opened','ada','discussion-1','{"topic":"Cents or dollars?"}','f53bf1646bf5b2cde5fcbf187b1ec8f76e61cdbcfdbc9f3cab084fe62bb1765b','6aef5d033a382166dcc21c25efd18c09047b69619e5ee0da4f85b30a64df4e17');
INSERT INTO "events" VALUES(15,'2027-01-02T13:14:06.368Z','agent.appeared','bob','bob','{}','6aef5d033a382166dcc21c25efd18c09047b69619e5ee0da4f85b30a64df4e17','382ffb7d7ddde8055d8ae45ece9ceb08f2dd3497486dc5ef15a08dc41697faa9');
INSERT INTO "events" VALUES(16,'2027-01-02T13:14:06.368Z','discussion.posted','bob','discussion-1','{"post":1}','382ffb7d7ddde8055d8ae45ece9ceb08f2dd3497486dc5ef15a08dc41697faa9','c58b8749a38cd3cc481d56fcdf855d688ab211d94bed1aed29c7c399820d6913');
INSERT INTO "events" VALUES(17,'2027-01-02T13:14:06.484Z','task.claimed','ada','task-3','{"holder":"ada"}','c58b8749a38cd3cc481d56fcdf855d688ab211d94bed1aed29c7c399820d6913','3cba5a703be196cbb79456043b2073a0dd43f5cd97ec74d5c88e6736d007de7d');
INSERT INTO "events" VALUES(18,'2027-01-02T13:14:06.484Z','intent.published','ada','i-1','{"summary":"Rename charge","scopes":[{"kind":"symbol","key":"charge","operation":"rename"}]}','3cba5a703be196cbb79456043b2073a0dd43f5cd97ec74d5c88e6736d007de7d','ef17ce457c18dd54562fd21b8698168832a5e1877ff75d901dc1ac8216d8eca1');
INSERT INTO "events" VALUES(19,'2027-01-02T13:14:06.504Z','workspace.added','operator','/srv/home/.local/share/accord/shop-cebbfc4c/1','{"first_port":30430}','ef17ce457c18dd54562fd21b8698168832a5e1877ff75d901dc1ac8216d8eca1','e171d471b17d8b9ad2aeefd50f7bd5f02db79ea06a40263f267dfab9f8f318c4');
INSERT INTO "events" VALUES(20,'2027-01-02T13:14:06.517Z','workspace.assigned','operator','task-3','{"path":"/srv/home/.local/share/accord/shop-cebbfc4c/1","branch":"agent/task-3"}','e171d471b17d8b9ad2aeefd50f7bd5f02db79ea06a40263f267dfab9f8f318c4','e8d5fa3d43c64af6779df983a62871421be209b3d99e244ec8eae8f23ae11ac3');
INSERT INTO "events" VALUES(21,'2027-01-02T13:14:06.523Z','intent.in_progress','ada','i-1','{}','e8d5fa3d43c64af6779df983a62871421be209b3d99e244ec8eae8f23ae11ac3','5282227abdf571ad518ad9d2f89501e7b0c3941701d078ec07364ba22e815a2f');
INSERT INTO "events" VALUES(22,'2027-01-02T13:14:06.599Z','task.claimed','bob','task-2','{"holder":"bob"}','5282227abdf571ad518ad9d2f89501e7b0c3941701d078ec07364ba22e815a2f','e6343c94fdc897e27691b5fd75eae0ff7d0e7ae9eb00f6057f973ea17f9b2d50');
INSERT INTO "events" VALUES(23,'2027-01-02T13:14:06.599Z','intent.published','bob','i-2','{"summary":"Break the build","scopes":[]}','e6343c94fdc897e27691b5fd75eae0ff7d0e7ae9eb00f6057f973ea17f9b2d50','95ddac86f4d8a3ad29ca041c65f05b098dcf71f601bf5461d8645517d9b25d96');
INSERT INTO "events" VALUES(24,'2027-01-02T13:14:06.714Z','check.passed','accord','a393816558d69b196e5558524e902f60a0cfb328','{"check":"test","exit_code":0,"duration_ms":1}','95ddac86f4d8a3ad29ca041c65f05b098dcf71f601bf5461d8645517d9b25d96','9283e9887018f875051c067c58d1df71bcfb41b7235693c968f24458158f9602');
INSERT INTO "events" VALUES(25,'2027-01-02T13:14:06.715Z','task.checked','','task-1','{"command":"check test","exit_code":0}','9283e9887018f875051c067c58d1df71bcfb41b7235693c968f24458158f9602','13c46bda376f2d183dc06cb89d33bdf872ba74d2ed942835ec8123baf1ee04de');
INSERT INTO "events" VALUES(26,'2027-01-02T13:14:06.924Z','changeset.published','ada','cs-1','{"intent":"i-1","commit":"bd77454cffcd285892b8641681c92f1601dee92f","model":"small"}','13c46bda376f2d183dc06cb89d33bdf872ba74d2ed942835ec8123baf1ee04de','5d276cb4ddd798641282400e1863153713b7b67d90137ea8377ee8b98987c636');
INSERT INTO "events" VALUES(27,'2027-01-02T13:14:06.924Z','intent.provisional','ada','i-1','{}','5d276cb4ddd798641282400e1863153713b7b67d90137ea8377ee8b98987c636','6faa1e3312da035e11bb41851bf927c5c59e49ebeaa3254e2b04605c23665812');
INSERT INTO "events" VALUES(28,'2027-01-02T13:14:06.951Z','check.passed','accord','cdc6bf55597f553d40cac22020b74172bdb1ee02','{"check":"test","exit_code":0,"duration_ms":3}','6faa1e3312da035e11bb41851bf927c5c59e49ebeaa3254e2b04605c23665812','b2ad742deec35e8397c182475c2c169ed0019b70b2fedd3532315234c379bbd4');
INSERT INTO "events" VALUES(29,'2027-01-02T13:14:06.955Z','task.in_review','ada','task-3','{"holder":"ada"}','b2ad742deec35e8397c182475c2c169ed0019b70b2fedd3532315234c379bbd4','e06ccb34f6f08ba883d08120d4376b617f6c4c72fa63e6332c5ec87118188af1');
INSERT INTO "events" VALUES(30,'2027-01-02T13:14:07.039Z','review.posted','bob','task-3','{"submission":1,"verdict":"approve"}','e06ccb34f6f08ba883d08120d4376b617f6c4c72fa63e6332c5ec87118188af1','3d04ce86306322fa42195230b367044f30fd2e75fabf9b1f80fcbde753b72e74');
INSERT INTO "events" VALUES(31,'2027-01-02T13:14:07.039Z','changeset.approved','bob','cs-1','{"diff":"0b0be3b678f6b218341b76c5ac8eeec28cc1fd48","reason":""}','3d04ce86306322fa42195230b367044f30fd2e75fabf9b1f80fcbde753b72e74','baf5502bc11e3e038425540f2d74bbc1d54278d0979ddf2b13f0f5ae906b3d77');
INSERT INTO "events" VALUES(32,'2027-01-02T13:14:07.039Z','queue.added','ada','cs-1','{"priority":2,"unverified":null}','baf5502bc11e3e038425540f2d74bbc1d54278d0979ddf2b13f0f5ae906b3d77','7f1f0fae9e86438dcd891d21e463bfbf72fe9a7ce25c7b674c255de8c86b243e');
INSERT INTO "events" VALUES(33,'2027-01-02T13:14:07.039Z','task.landing','ada','task-3','{"holder":"ada"}','7f1f0fae9e86438dcd891d21e463bfbf72fe9a7ce25c7b674c255de8c86b243e','bfa5cd2b28a54f6f7e23efd767feabf80debc62b852417e86666744c0df8de7c');
INSERT INTO "events" VALUES(34,'2027-01-02T13:14:07.196Z','task.claimed','bob','task-2','{"holder":"bob"}','bfa5cd2b28a54f6f7e23efd767feabf80debc62b852417e86666744c0df8de7c','b65208067a451338f1d65bb40ca8300e5d77ca763d5026e16b2ce191235b3b2d');
INSERT INTO "events" VALUES(35,'2027-01-02T13:14:07.213Z','workspace.added','operator','/srv/home/.local/share/accord/shop-cebbfc4c/2','{"first_port":28880}','b65208067a451338f1d65bb40ca8300e5d77ca763d5026e16b2ce191235b3b2d','a99849cfa84d78c1450172ccfdcbbc053ed5a2023df921e8be3833dedc2af226');
INSERT INTO "events" VALUES(36,'2027-01-02T13:14:07.224Z','queue.landed','accord','cs-1','{"notes":[]}','a99849cfa84d78c1450172ccfdcbbc053ed5a2023df921e8be3833dedc2af226','5bf26edd36bcb5932a387990d143b79248163b2713fe5ac91fc0ee49df43e0fc');
INSERT INTO "events" VALUES(37,'2027-01-02T13:14:07.224Z','changeset.committed','accord','cs-1','{"verification":"VERIFIED","landed_commit":"d8f177990cae4099d4b7b3a27cc6117831b9e559","tested_commit":"d8f177990cae4099d4b7b3a27cc6117831b9e559"}','5bf26edd36bcb5932a387990d143b79248163b2713fe5ac91fc0ee49df43e0fc','b78f5c121376f1b5a92cf520cf01ebff161611dfd1b2fbe07c1b5b78548adade');
INSERT INTO "events" VALUES(38,'2027-01-02T13:14:07.224Z','intent.committed','accord','i-1','{}','b78f5c121376f1b5a92cf520cf01ebff161611dfd1b2fbe07c1b5b78548adade','03aca19da22a80458300a4eaf801afc2f87a45993365dd421a4b6d88edb1d40a');
INSERT INTO "events" VALUES(39,'2027-01-02T13:14:07.232Z','workspace.assigned','operator','task-2','{"path":"/srv/home/.local/share/accord/shop-cebbfc4c/2","branch":"agent/task-2"}','03aca19da22a80458300a4eaf801afc2f87a45993365dd421a4b6d88edb1d40a','ace6159daadcfb90b47f2f592342c5a1b69ac1f016291f34375d6f39fbacdcea');
INSERT INTO "events" VALUES(40,'2027-01-02T13:14:07.244Z','task.done','accord','task-3','{"holder":"ada"}','ace6159daadcfb90b47f2f592342c5a1b69ac1f016291f34375d6f39fbacdcea','f72fe76270b6dfa5a9622ba1584319ec8d47590e56a58b925b3d5b065c0c3e0b');
INSERT INTO "events" VALUES(41,'2027-01-02T13:14:07.245Z','intent.in_progress','bob','i-2','{}','f72fe76270b6dfa5a9622ba1584319ec8d47590e56a58b925b3d5b065c0c3e0b','11e6ebcbda515f12c967d36b1a520aaf6d2d12d250802268b124dcf144a55403');
INSERT INTO "events" VALUES(42,'2027-01-02T13:14:07.406Z','changeset.published','bob','cs-2','{"intent":"i-2","commit":"a99ea88443d65c86206cf526d5e2b5966b6a6562","model":null}','11e6ebcbda515f12c967d36b1a520aaf6d2d12d250802268b124dcf144a55403','e9e81d878f6309c390638aada65dd7fa24869c4476f35cd7bfc7eaa568544f02');
INSERT INTO "events" VALUES(43,'2027-01-02T13:14:07.406Z','intent.provisional','bob','i-2','{}','e9e81d878f6309c390638aada65dd7fa24869c4476f35cd7bfc7eaa568544f02','ac4ac1012ec85a57f0aa7aab902376067eb412a79f7a371ef51fc3cffb777e09');
INSERT INTO "events" VALUES(44,'2027-01-02T13:14:07.436Z','check.failed','accord','5b2e5dd3dbe08c33979a0cde44f6746901ae0b95','{"check":"test","exit_code":1,"duration_ms":3}','ac4ac1012ec85a57f0aa7aab902376067eb412a79f7a371ef51fc3cffb777e09','37865aa3bd1f57e4547d07e47baf5355096a76bb704d2238c830fe0a5d9acecb');
INSERT INTO "events" VALUES(45,'2027-01-02T13:14:07.440Z','task.in_review','bob','task-2','{"holder":"bob"}','37865aa3bd1f57e4547d07e47baf5355096a76bb704d2238c830fe0a5d9acecb','699543a9de2374993848c4e80039356e0c7585d138791b20e68f4244151c0a5f');
INSERT INTO "events" VALUES(46,'2027-01-02T13:14:07.519Z','review.posted','ada','task-2','{"submission":2,"verdict":"approve"}','699543a9de2374993848c4e80039356e0c7585d138791b20e68f4244151c0a5f','e5fcf004c7a2f2ea02d9d6eaf38b3fa91de810eb1d85db2dcd1a39c5c5673ee6');
INSERT INTO "events" VALUES(47,'2027-01-02T13:14:07.519Z','changeset.approved','ada','cs-2','{"diff":"7aa0720a16fc41707fb5c9af9781172c057a6000","reason":""}','e5fcf004c7a2f2ea02d9d6eaf38b3fa91de810eb1d85db2dcd1a39c5c5673ee6','9692d0ab9e1592f09e03e9e41f46ec4dfe3e15c388387f13011a558b91430b6f');
INSERT INTO "events" VALUES(48,'2027-01-02T13:14:07.519Z','queue.added','bob','cs-2','{"priority":2,"unverified":null}','9692d0ab9e1592f09e03e9e41f46ec4dfe3e15c388387f13011a558b91430b6f','86783bf0a9aeb2515e8e192a03e2ad5609299a652b6551de78f8850ab77760a4');
INSERT INTO "events" VALUES(49,'2027-01-02T13:14:07.519Z','task.landing','bob','task-2','{"holder":"bob"}','86783bf0a9aeb2515e8e192a03e2ad5609299a652b6551de78f8850ab77760a4','1f749d9bb5de563f747ccbde9973ffdfc2f3c7cc2e73657552e35ff0cbc1839e');
INSERT INTO "events" VALUES(50,'2027-01-02T13:14:07.641Z','check.failed','accord','d6f3a08f33a8ed0301c5ec4f78fb86ad4ade79e8','{"check":"test","exit_code":1,"duration_ms":1}','1f749d9bb5de563f747ccbde9973ffdfc2f3c7cc2e73657552e35ff0cbc1839e','945801876123195da311e8ad39c289f5383498d9d75dc916f83507292566008e');
INSERT INTO "events" VALUES(51,'2027-01-02T13:14:07.653Z','check.failed','accord','d6f3a08f33a8ed0301c5ec4f78fb86ad4ade79e8','{"check":"test","exit_code":1,"duration_ms":3}','945801876123195da311e8ad39c289f5383498d9d75dc916f83507292566008e','5dcd507af301c3c92a9dc00dbf111465a9279430c02eef49138ef067c7f608e3');
INSERT INTO "events" VALUES(52,'2027-01-02T13:14:07.656Z','queue.returned','accord','cs-2','{"reason":"Merged onto `main`, check `test` failed with exit status 1."}','5dcd507af301c3c92a9dc00dbf111465a9279430c02eef49138ef067c7f608e3','26ab3298e50293b3dcadb3bbf48846c98dabaf975d3289964a191c40932bbc32');
INSERT INTO "events" VALUES(53,'2027-01-02T13:14:07.859Z','finding.opened','accord','f-db1454612d','{"kind":"broken_reference","severity":"HIGH","scope":{"kind":"symbol","key":"charge","operation":"remove"}}','26ab3298e50293b3dcadb3bbf48846c98dabaf975d3289964a191c40932bbc32','ac42809381e9c61dbc8088482251d6f80acf77de7cfbcbbfc8d8c99a67c0c2d4');
INSERT INTO "events" VALUES(54,'2027-01-02T13:14:07.913Z','agent.appeared','stripe','stripe','{}','ac42809381e9c61dbc8088482251d6f80acf77de7cfbcbbfc8d8c99a67c0c2d4','b4f1d21c4bc3ff19aa0bc3ff2745dde30bb1064de9fc26f4bfe6ebba623b83a6');
INSERT INTO "events" VALUES(55,'2027-01-02T13:14:07.913Z','intent.published','stripe','i-3','{"summary":"Rename charge","scopes":[{"kind":"symbol","key":"charge","operation":"rename"}]}','b4f1d21c4bc3ff19aa0bc3ff2745dde30bb1064de9fc26f4bfe6ebba623b83a6','c07017ac2779644e216143a5ff5347eedb26a2a5cae0d930dfddb3f7d64fda92');
INSERT INTO "events" VALUES(56,'2027-01-02T13:14:07.913Z','finding.opened','accord','f-0b766000dc','{"kind":"replace_vs_extend","severity":"MEDIUM","scope":{"kind":"symbol","key":"charge","operation":"rename"}}','c07017ac2779644e216143a5ff5347eedb26a2a5cae0d930dfddb3f7d64fda92','ba8595b22bfd331dd4b2509229f98426a56d313acc393d55f27b93e610a8988a');
INSERT INTO "events" VALUES(57,'2027-01-02T13:14:07.967Z','agent.appeared','paypal','paypal','{}','ba8595b22bfd331dd4b2509229f98426a56d313acc393d55f27b93e610a8988a','8f1271bc09b1b94b3142035f46d9d3df676ff6bba40fe01e3b6d79f8329fdcca');
INSERT INTO "events" VALUES(58,'2027-01-02T13:14:07.967Z','intent.published','paypal','i-4','{"summary":"Add PayPal","scopes":[{"kind":"symbol","key":"charge","operation":"extend"}]}','8f1271bc09b1b94b3142035f46d9d3df676ff6bba40fe01e3b6d79f8329fdcca','3020407e247ab9d849b048997cab7412590bf50d6773246c967371c18efab079');
INSERT INTO "events" VALUES(59,'2027-01-02T13:14:07.967Z','finding.opened','accord','f-dcdc9056ec','{"kind":"replace_vs_extend","severity":"HIGH","scope":{"kind":"symbol","key":"charge","operation":"rename"}}','3020407e247ab9d849b048997cab7412590bf50d6773246c967371c18efab079','076a61735004f8375ebf716f45920230251a2cfa7f4b985085d820b130936111');
INSERT INTO "events" VALUES(60,'2027-01-02T13:14:08.030Z','work.claimed','paypal','i-4','{"scopes":[{"kind":"symbol","key":"charge","operation":"extend"}],"lease_seconds":3600}','076a61735004f8375ebf716f45920230251a2cfa7f4b985085d820b130936111','d234a7c6b17124092cc38c39d3aeb08df8831ac747cc856ebf04c77c27b1eb98');
INSERT INTO "events" VALUES(61,'2027-01-02T13:14:08.030Z','intent.claimed','paypal','i-4','{}','d234a7c6b17124092cc38c39d3aeb08df8831ac747cc856ebf04c77c27b1eb98','4c2f2564d74c4b0012c0e9b8859ac460ea1c9a313168aee3c6d1e66b601341cb');
INSERT INTO "events" VALUES(62,'2027-01-02T13:14:08.090Z','intent.assessed','paypal','i-4','{"assessment":{"id":"a-1","agent_id":"paypal","intent_id":"i-4","related_intent_id":"i-3","verdict":"conflicts","action":"waiting","rationale":"It goes first","created_at":"2027-01-02T13:14:08.090Z"}}','4c2f2564d74c4b0012c0e9b8859ac460ea1c9a313168aee3c6d1e66b601341cb','d915ffec466d9a84845df72059668de04f39bdb08ba9abb459685ba8bc5a7c0e');
INSERT INTO "events" VALUES(63,'2027-01-02T13:14:08.142Z','message.sent','paypal','m-11','{"to":"stripe","conflict":null}','d915ffec466d9a84845df72059668de04f39bdb08ba9abb459685ba8bc5a7c0e','72bd929a42a4970af85cacd57e7b905dceffce1f6752828becc8e45e65da9228');
INSERT INTO "events" VALUES(64,'2027-01-02T13:14:08.261Z','project.created','operator','project-2','{"goal":"Translate"}','72bd929a42a4970af85cacd57e7b905dceffce1f6752828becc8e45e65da9228','2e750288f331d64cb0eb06fd7f997334a8dd215456dbf444e255fe59e6866bf7');
INSERT INTO "events" VALUES(65,'2027-01-02T13:14:08.261Z','session.started','operator','session-1','{"goal":"Translate","branch":"feature/translate"}','2e750288f331d64cb0eb06fd7f997334a8dd215456dbf444e255fe59e6866bf7','b5f0cf9eb3f33e02af0fda7082c08921095f1fe4a8579168b34a8503d5833346');
INSERT INTO "events" VALUES(66,'2027-01-02T13:14:08.261Z','task.in_progress','accord','task-2','{"holder":"bob"}','b5f0cf9eb3f33e02af0fda7082c08921095f1fe4a8579168b34a8503d5833346','db927e950706371161dbf68cb20d2cb0f21cfb24401878bf10faabfdcd85ec04');
INSERT INTO "events" VALUES(67,'2027-01-02T13:14:08.261Z','task.created','operator','task-5','{"title":"Into French"}','db927e950706371161dbf68cb20d2cb0f21cfb24401878bf10faabfdcd85ec04','0867554d9fa9286d44efab54e1dc71f56dfe5c2c90fab1013c597e76cf3947e7');
INSERT INTO "events" VALUES(68,'2027-01-02T13:14:08.265Z','agent.appeared','agent-5','agent-5','{}','0867554d9fa9286d44efab54e1dc71f56dfe5c2c90fab1013c597e76cf3947e7','756ec9c2d66cd2a859611197e7a47c927c6851dc7782aaeb24b0405287b52a3d');
INSERT INTO "events" VALUES(69,'2027-01-02T13:14:08.265Z','task.claimed','agent-5','task-5','{"holder":"agent-5"}','756ec9c2d66cd2a859611197e7a47c927c6851dc7782aaeb24b0405287b52a3d','6fa3444b5d49781d5c5d4e5338150e4445158b7a300d46582e20bb4b2b2eaebd');
INSERT INTO "events" VALUES(70,'2027-01-02T13:14:08.265Z','turn.begun','agent-5','session-1','{"purpose":"work","task":5}','6fa3444b5d49781d5c5d4e5338150e4445158b7a300d46582e20bb4b2b2eaebd','1d7aa08cab2727fb7434f28caa8a2412d5b2792e28cb413cabf6237feedc2f40');
INSERT INTO "events" VALUES(71,'2027-01-02T13:14:08.267Z','task.claimed','agent-5','task-5','{"holder":"agent-5"}','1d7aa08cab2727fb7434f28caa8a2412d5b2792e28cb413cabf6237feedc2f40','da3607a8c541e5ad5c445ebc19cf8dffe2622f8009a3f71e3d6807a3f92a0465');
INSERT INTO "events" VALUES(72,'2027-01-02T13:14:08.267Z','intent.published','agent-5','i-5','{"summary":"Into French","scopes":[]}','da3607a8c541e5ad5c445ebc19cf8dffe2622f8009a3f71e3d6807a3f92a0465','ef3e91ad53bcac4d617afa6f1049cd52f1353d92883dbb6e03e0af6b9346288b');
INSERT INTO "events" VALUES(73,'2027-01-02T13:14:08.267Z','session.working','accord','session-1','{"notes":[]}','ef3e91ad53bcac4d617afa6f1049cd52f1353d92883dbb6e03e0af6b9346288b','ea9ec2edd2a39c4d6e4f7c71a4f70affdb9c6ff76d2728a8f3149f9e21869fa6');
INSERT INTO "events" VALUES(74,'2027-01-02T13:14:08.285Z','workspace.added','operator','/srv/home/.local/share/accord/shop-cebbfc4c/3','{"first_port":20520}','ea9ec2edd2a39c4d6e4f7c71a4f70affdb9c6ff76d2728a8f3149f9e21869fa6','5e5a78be863c5281fa834d5553d9bbc56cc38b33d3ad1bb1afcd03ab3e682861');
INSERT INTO "events" VALUES(75,'2027-01-02T13:14:08.302Z','workspace.assigned','operator','task-5','{"path":"/srv/home/.local/share/accord/shop-cebbfc4c/3","branch":"agent/task-5"}','5e5a78be863c5281fa834d5553d9bbc56cc38b33d3ad1bb1afcd03ab3e682861','8020a8f890de6fc1ee733b2fa3880bfd4c1c665d291e8a6a8cfbbe50c2a48584');
INSERT INTO "events" VALUES(76,'2027-01-02T13:14:08.310Z','intent.in_progress','agent-5','i-5','{}','8020a8f890de6fc1ee733b2fa3880bfd4c1c665d291e8a6a8cfbbe50c2a48584','bfe732ca55fe171bb25d69b34c60e25f9c9a743e8c4e9f3e53ebffe70e8d2a68');
INSERT INTO "events" VALUES(77,'2027-01-02T13:14:08.313Z','turn.finished','agent-5','session-1','{"task":5}','bfe732ca55fe171bb25d69b34c60e25f9c9a743e8c4e9f3e53ebffe70e8d2a68','c6e508c65fb590c8772f07b49a9881874fa20b0a06c70b3a9a9386a76fafbce5');
INSERT INTO "events" VALUES(78,'2027-01-02T13:14:08.399Z','changeset.published','agent-5','cs-3','{"intent":"i-5","commit":"4441341c9df751be8ae5679d022454cfb48505e9","model":null}','c6e508c65fb590c8772f07b49a9881874fa20b0a06c70b3a9a9386a76fafbce5','b060eec6d167a8763d47e621599d3c40d4732668410532455f6c715e054c7195');
INSERT INTO "events" VALUES(79,'2027-01-02T13:14:08.399Z','intent.provisional','agent-5','i-5','{}','b060eec6d167a8763d47e621599d3c40d4732668410532455f6c715e054c7195','0ca7c6b047e332bce24ded5b1955ff18ceb0c92b1583576e6f7e3cf0f16aefd9');
INSERT INTO "events" VALUES(80,'2027-01-02T13:14:08.407Z','queue.added','agent-5','cs-3','{"priority":2,"unverified":null}','0ca7c6b047e332bce24ded5b1955ff18ceb0c92b1583576e6f7e3cf0f16aefd9','07463029dad2083af82e9e0be605d59bb7943b6e32357d38be16877d44e7a250');
INSERT INTO "events" VALUES(81,'2027-01-02T13:14:08.407Z','task.landing','agent-5','task-5','{"holder":"agent-5"}','07463029dad2083af82e9e0be605d59bb7943b6e32357d38be16877d44e7a250','7b8caa33df8a6bd22e51345f144dcb15439ff807bcbd933605258b0eff275a8a');
INSERT INTO "events" VALUES(82,'2027-01-02T13:14:08.410Z','session.merging','accord','session-1','{"notes":[]}','7b8caa33df8a6bd22e51345f144dcb15439ff807bcbd933605258b0eff275a8a','26ca6833c05ddaa65f2c56ec06f7619449a2814f684ec7b1b735a9f40a4c7dfd');
INSERT INTO "events" VALUES(83,'2027-01-02T13:14:08.520Z','check.passed','accord','54ca6a52742cdedc26a6b39e3ec3890af24d0df6','{"check":"test","exit_code":0,"duration_ms":3}','26ca6833c05ddaa65f2c56ec06f7619449a2814f684ec7b1b735a9f40a4c7dfd','071309b089997053e57d8b865a009ea8363963c706c3a4d6564a073c3030d6e5');
INSERT INTO "events" VALUES(84,'2027-01-02T13:14:08.530Z','queue.landed','accord','cs-3','{"notes":[]}','071309b089997053e57d8b865a009ea8363963c706c3a4d6564a073c3030d6e5','5276bef68dca6d08e10f6c4a26675bc8187e14c85c5b7bba7dc187128b19dfe0');
INSERT INTO "events" VALUES(85,'2027-01-02T13:14:08.530Z','changeset.committed','accord','cs-3','{"verification":"VERIFIED","landed_commit":"ce3f233ae06f23487b2bc09fbf0139578ecc5f83","tested_commit":"ce3f233ae06f23487b2bc09fbf0139578ecc5f83"}','5276bef68dca6d08e10f6c4a26675bc8187e14c85c5b7bba7dc187128b19dfe0','ce1fa02a85ec89dfad2088e0ff3a7fe4650b512acd04595de72f50a97ff76a91');
INSERT INTO "events" VALUES(86,'2027-01-02T13:14:08.530Z','intent.committed','accord','i-5','{}','ce1fa02a85ec89dfad2088e0ff3a7fe4650b512acd04595de72f50a97ff76a91','2b73feb01e50530f955391070d571ff12f50622d50f0a4aaadaef2aef5997a89');
INSERT INTO "events" VALUES(87,'2027-01-02T13:14:08.612Z','task.done','accord','task-5','{"holder":"agent-5"}','2b73feb01e50530f955391070d571ff12f50622d50f0a4aaadaef2aef5997a89','37604123c9d355a8682500f62b2a04aab7c2c3d6b482368863419393a6594d42');
INSERT INTO "events" VALUES(88,'2027-01-02T13:14:08.664Z','workspace.released','operator','task-5','{"path":"/srv/home/.local/share/accord/shop-cebbfc4c/3"}','37604123c9d355a8682500f62b2a04aab7c2c3d6b482368863419393a6594d42','79c96241a188074841df75ff994ff1891f7f566c789f56ee12d14fc8129cd1c2');
INSERT INTO "events" VALUES(89,'2027-01-02T13:14:08.698Z','session.validating','accord','session-1','{"notes":[]}','79c96241a188074841df75ff994ff1891f7f566c789f56ee12d14fc8129cd1c2','e7dafb7b2185471867923f35d3cd831c158200d361fb9ff9b90f9bfa91f5a6c8');
INSERT INTO "events" VALUES(90,'2027-01-02T13:14:08.700Z','session.ready','accord','session-1','{"notes":[]}','e7dafb7b2185471867923f35d3cd831c158200d361fb9ff9b90f9bfa91f5a6c8','4e857bba4eec4480fa69ddef1f8659f49273e47f3b4ea8b7a3945dc49ddd4ba5');
INSERT INTO "events" VALUES(91,'2027-01-02T13:14:08.700Z','session.complete','accord','session-1','{"notes":[]}','4e857bba4eec4480fa69ddef1f8659f49273e47f3b4ea8b7a3945dc49ddd4ba5','a0cc02e40ccdb5716eda659b8582b95175bc1eaafe818f0e634d7bb822c86517');
INSERT INTO "events" VALUES(92,'2027-01-02T13:14:08.773Z','queue.paused','operator','main','{}','a0cc02e40ccdb5716eda659b8582b95175bc1eaafe818f0e634d7bb822c86517','1c888a42e8a7d6a98bb5f61f50d607a34c86604b1d4c699b853fba780285f8af');
CREATE TABLE evidence (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    passed BOOLEAN NOT NULL,
    exit_code INTEGER,
    stdout TEXT NOT NULL,
    stderr TEXT NOT NULL,
    duration_ms BIGINT NOT NULL,
    runs INTEGER NOT NULL
);
INSERT INTO "evidence" VALUES('09777373e4db4d8a15d0380b9e52fc4b','test','a393816558d69b196e5558524e902f60a0cfb328',1,0,'Tested
','',1,1);
INSERT INTO "evidence" VALUES('f3451b488bc70362052d46e3b229e5f4','test','cdc6bf55597f553d40cac22020b74172bdb1ee02',1,0,'Tested
','',3,1);
INSERT INTO "evidence" VALUES('c43d8f8c2b5694a660fd081afd7a552e','test','5b2e5dd3dbe08c33979a0cde44f6746901ae0b95',0,1,'Tested
','',3,1);
INSERT INTO "evidence" VALUES('213e716afb79fb5dc9b6fdf54ce46b08','test','d6f3a08f33a8ed0301c5ec4f78fb86ad4ade79e8',0,1,'Tested
','',3,2);
INSERT INTO "evidence" VALUES('7b351b5701e9f00044984e26efa88f7d','test','54ca6a52742cdedc26a6b39e3ec3890af24d0df6',1,0,'Tested
','',3,1);
CREATE TABLE findings (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    severity TEXT NOT NULL,
    status TEXT NOT NULL,
    origin TEXT NOT NULL,
    caught_at TEXT NOT NULL,
    scope JSON NOT NULL,
    explanation TEXT NOT NULL,
    suggestion TEXT NOT NULL,
    locations JSON NOT NULL,
    evidence JSON NOT NULL,
    source_intent_id TEXT REFERENCES intents,
    target_intent_id TEXT REFERENCES intents,
    sides JSON NOT NULL,
    agents JSON NOT NULL,
    agreed_by JSON NOT NULL,
    resolution JSON
);
INSERT INTO "findings" VALUES('f-db1454612d','broken_reference','HIGH','OPEN','code','worktree','{"kind":"symbol","key":"charge","operation":"remove"}','stripe changed a name: `charge` is now `charge_card`, in billing.py:1. New code in paypal uses `charge`.','In paypal, use `charge_card`; or keep the old form working in stripe.','[{"side":"stripe","path":"billing.py","line":1,"role":"change","text":"def charge_card(amount):","note":"renamed here"},{"side":"paypal","path":"paypal.py","line":1,"role":"use","text":"from billing import charge","note":"uses `charge`"}]','{"changed_by":"stripe","used_by":"paypal","uses":1,"change":"rename","old_name":"charge","new_name":"charge_card","old_path":"billing.py","new_path":"billing.py","cause":"broken_reference:billing.py:charge"}',NULL,NULL,'["paypal","stripe"]','["paypal","stripe"]','[]',NULL);
INSERT INTO "findings" VALUES('f-0b766000dc','replace_vs_extend','MEDIUM','OPEN','plan_and_diff','worktree','{"kind":"symbol","key":"charge","operation":"rename"}','`stripe` plans to rename `charge` ("Rename charge"), and `paypal` has a new use of `charge`, in paypal.py:1. The one may rely on what the other takes away.','Agree on an order: land the change that will rename `charge` first, and make the other depend on it and build on the result.','[{"side":"paypal","path":"paypal.py","line":1,"role":"change","text":"","note":"a new use of `charge`"}]','{}','i-3',NULL,'["paypal"]','["paypal","stripe"]','[]',NULL);
INSERT INTO "findings" VALUES('f-dcdc9056ec','replace_vs_extend','HIGH','OPEN','plans','plan','{"kind":"symbol","key":"charge","operation":"rename"}','`stripe` plans to rename `charge` ("Rename charge"), and `paypal` plans to extend `charge` ("Add PayPal"). The one builds on what the other takes away.','Agree on an order: land the change that will rename `charge` first, and make the other depend on it and build on the result.','[]','{"clashes":["symbol:charge=extend / symbol:charge=rename"]}','i-4','i-3','[]','["paypal","stripe"]','[]',NULL);
CREATE TABLE holds (task_id BIGINT PRIMARY KEY REFERENCES tasks, reason TEXT NOT NULL);
CREATE TABLE intents (
    id TEXT PRIMARY KEY,
    seq BIGINT NOT NULL UNIQUE,
    agent_id TEXT NOT NULL REFERENCES agents,
    summary TEXT NOT NULL,
    status TEXT NOT NULL,
    scopes JSON NOT NULL,
    depends_on JSON NOT NULL,
    task TEXT,
    rationale TEXT,
    metadata JSON NOT NULL,
    needs_review BOOLEAN NOT NULL,
    on_hold TEXT,
    worktree TEXT,
    created_at TEXT NOT NULL
);
INSERT INTO "intents" VALUES('i-1',1,'ada','Rename charge','COMMITTED','[{"kind":"symbol","key":"charge","operation":"rename"}]','[]','task-3',NULL,'{}',1,NULL,'/srv/home/.local/share/accord/shop-cebbfc4c/1','2027-01-02T13:14:06.484Z');
INSERT INTO "intents" VALUES('i-2',2,'bob','Break the build','PROVISIONAL','[]','[]','task-2',NULL,'{}',1,NULL,'/srv/home/.local/share/accord/shop-cebbfc4c/2','2027-01-02T13:14:06.599Z');
INSERT INTO "intents" VALUES('i-3',3,'stripe','Rename charge','INTENT','[{"kind":"symbol","key":"charge","operation":"rename"}]','[]',NULL,NULL,'{}',0,NULL,'/srv/shop','2027-01-02T13:14:07.913Z');
INSERT INTO "intents" VALUES('i-4',4,'paypal','Add PayPal','CLAIMED','[{"kind":"symbol","key":"charge","operation":"extend"}]','[]',NULL,NULL,'{}',0,NULL,'/srv/shop','2027-01-02T13:14:07.967Z');
INSERT INTO "intents" VALUES('i-5',5,'agent-5','Into French','COMMITTED','[]','[]','task-5',NULL,'{}',0,NULL,NULL,'2027-01-02T13:14:08.267Z');
CREATE TABLE landed_commits (original TEXT PRIMARY KEY, landed_as TEXT NOT NULL);
INSERT INTO "landed_commits" VALUES('bd77454cffcd285892b8641681c92f1601dee92f','d8f177990cae4099d4b7b3a27cc6117831b9e559');
INSERT INTO "landed_commits" VALUES('4441341c9df751be8ae5679d022454cfb48505e9','ce3f233ae06f23487b2bc09fbf0139578ecc5f83');
CREATE TABLE leases (
    id TEXT PRIMARY KEY,
    agent_id TEXT NOT NULL REFERENCES agents,
    lease_seconds INTEGER NOT NULL,
    expires_at TEXT NOT NULL
);
INSERT INTO "leases" VALUES('c-1','paypal',3600,'2027-01-02T14:14:08.142Z');
INSERT INTO "leases" VALUES('task-2','bob',900,'2027-01-02T13:29:08.261Z');
CREATE TABLE local_targets (target TEXT PRIMARY KEY);
INSERT INTO "local_targets" VALUES('feature/translate');
CREATE TABLE messages (
    id TEXT PRIMARY KEY,
    seq BIGINT NOT NULL UNIQUE,
    recipient TEXT NOT NULL,
    from_agent_id TEXT NOT NULL,
    to_agent_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    message TEXT NOT NULL,
    conflict_id TEXT,
    changeset_id TEXT,
    details JSON NOT NULL,
    created_at TEXT NOT NULL,
    read_at TEXT
);
INSERT INTO "messages" VALUES('m-1',1,'ada','accord','ada','notice','Discussion 1, "Cents or dollars?", has a post from `bob`: "Cents"',NULL,NULL,'{}','2027-01-02T13:14:06.368Z',NULL);
INSERT INTO "messages" VALUES('m-2',2,'ada','accord','ada','notice','`bob` approved task 3.',NULL,NULL,'{}','2027-01-02T13:14:07.039Z',NULL);
INSERT INTO "messages" VALUES('m-3',3,'ada','accord','ada','landed','cs-1 landed on `main` as d8f177990c.',NULL,'cs-1','{}','2027-01-02T13:14:07.224Z',NULL);
INSERT INTO "messages" VALUES('m-4',4,'bob','accord','bob','notice','`ada` approved task 2.',NULL,NULL,'{}','2027-01-02T13:14:07.519Z',NULL);
INSERT INTO "messages" VALUES('m-5',5,'bob','accord','bob','returned','cs-2 (`agent/task-2`) did not land. Merged onto `main`, check `test` failed with exit status 1.
The other change: d8f177990c by `ada`: Write the notes
> Tested
Rebase `agent/task-2` onto `main`, make the check pass, commit, and land it again.',NULL,'cs-2','{"code":"CHECK_FAILED","files":["bad.txt"],"findings":[]}','2027-01-02T13:14:07.656Z',NULL);
INSERT INTO "messages" VALUES('m-6',6,'paypal','accord','paypal','finding','HIGH broken_reference: stripe changed a name: `charge` is now `charge_card`, in billing.py:1. New code in paypal uses `charge`. [stripe: billing.py:1] [paypal: paypal.py:1] In paypal, use `charge_card`; or keep the old form working in stripe.','f-db1454612d',NULL,'{}','2027-01-02T13:14:07.859Z',NULL);
INSERT INTO "messages" VALUES('m-7',7,'stripe','accord','stripe','finding','HIGH broken_reference: stripe changed a name: `charge` is now `charge_card`, in billing.py:1. New code in paypal uses `charge`. [stripe: billing.py:1] [paypal: paypal.py:1] In paypal, use `charge_card`; or keep the old form working in stripe.','f-db1454612d',NULL,'{}','2027-01-02T13:14:07.859Z',NULL);
INSERT INTO "messages" VALUES('m-8',8,'paypal','accord','paypal','finding','MEDIUM replace_vs_extend: `stripe` plans to rename `charge` ("Rename charge"), and `paypal` has a new use of `charge`, in paypal.py:1. The one may rely on what the other takes away. [paypal: paypal.py:1] Agree on an order: land the change that will rename `charge` first, and make the other depend on it and build on the result.','f-0b766000dc',NULL,'{}','2027-01-02T13:14:07.913Z',NULL);
INSERT INTO "messages" VALUES('m-9',9,'stripe','accord','stripe','finding','HIGH replace_vs_extend: `stripe` plans to rename `charge` ("Rename charge"), and `paypal` plans to extend `charge` ("Add PayPal"). The one builds on what the other takes away. Agree on an order: land the change that will rename `charge` first, and make the other depend on it and build on the result.','f-dcdc9056ec',NULL,'{}','2027-01-02T13:14:07.967Z',NULL);
INSERT INTO "messages" VALUES('m-10',10,'stripe','accord','stripe','notice','`paypal` judged i-4 against your i-3: conflicts, waiting. "It goes first"',NULL,NULL,'{}','2027-01-02T13:14:08.090Z',NULL);
INSERT INTO "messages" VALUES('m-11',11,'stripe','paypal','stripe','message','Tell me when it has landed',NULL,NULL,'{}','2027-01-02T13:14:08.142Z',NULL);
INSERT INTO "messages" VALUES('m-12',12,'agent-5','accord','agent-5','landed','cs-3 landed on `feature/translate` as ce3f233ae0.',NULL,'cs-3','{}','2027-01-02T13:14:08.530Z',NULL);
CREATE TABLE observations (
    side TEXT PRIMARY KEY,
    agent_id TEXT NOT NULL,
    worktree TEXT,
    version TEXT NOT NULL,
    touches JSON NOT NULL
);
INSERT INTO "observations" VALUES('agent/task-2','bob','/srv/home/.local/share/accord/shop-cebbfc4c/2','f9ad406bde2c9003b879fa1a0a86151b739e7ac8 a99ea88443d65c86206cf526d5e2b5966b6a6562 bob /srv/home/.local/share/accord/shop-cebbfc4c/2','[["file","bad.txt","add","bad.txt",1]]');
INSERT INTO "observations" VALUES('paypal','paypal','/srv/paypal','d8f177990cae4099d4b7b3a27cc6117831b9e559 e022175c855f9cbbf1dc5a3b5249d619afa4e303 paypal /srv/paypal','[["file","paypal.py","add","paypal.py",1],["symbol","charge","extend","paypal.py",1]]');
INSERT INTO "observations" VALUES('stripe','stripe','/srv/stripe','d8f177990cae4099d4b7b3a27cc6117831b9e559 bfcad9bddf2a6a01ce435e5e465a2d486d853bde stripe /srv/stripe','[["file","billing.py","modify","billing.py",1],["symbol","charge","rename","billing.py",1],["symbol","charge_card","add","billing.py",1]]');
CREATE TABLE paused_queues (target TEXT PRIMARY KEY);
INSERT INTO "paused_queues" VALUES('main');
CREATE TABLE posts (
    id BIGINT PRIMARY KEY,
    discussion_id BIGINT NOT NULL REFERENCES discussions,
    agent_id TEXT NOT NULL REFERENCES agents,
    position TEXT NOT NULL,
    created_at TEXT NOT NULL
);
INSERT INTO "posts" VALUES(1,1,'bob','Cents','2027-01-02T13:14:06.368Z');
CREATE TABLE projects (
    id BIGINT PRIMARY KEY,
    goal TEXT NOT NULL,
    constraints TEXT NOT NULL,
    require_review BOOLEAN NOT NULL,
    last_plan JSON,
    created_at TEXT NOT NULL
, target TEXT);
INSERT INTO "projects" VALUES(1,'Ship the shop ☃','No new dependency',1,'{"digest":"c4e8504dea1796b3c2e82176d84b522683f55e128bb5054bf1696140fb1b3fd7","first":4}','2027-01-02T13:14:05.744Z',NULL);
INSERT INTO "projects" VALUES(2,'Translate','',0,'{"digest":"6cd7bac3660301c08612b9b057b993239c61b271d1966fed6b95d8c1a9455771","first":5}','2027-01-02T13:14:08.261Z','feature/translate');
CREATE TABLE proposals (
    intent_id TEXT PRIMARY KEY REFERENCES intents,
    entry_id BIGINT NOT NULL REFERENCES queue_entries,
    target TEXT NOT NULL,
    head TEXT NOT NULL,
    pushed TEXT NOT NULL,
    number BIGINT NOT NULL,
    url TEXT NOT NULL,
    originals JSON NOT NULL,
    asked_at TEXT NOT NULL
);
CREATE TABLE queue_entries (
    id BIGINT PRIMARY KEY,
    changeset_id TEXT NOT NULL REFERENCES changesets,
    intent_id TEXT NOT NULL REFERENCES intents,
    branch TEXT NOT NULL,
    target TEXT NOT NULL,
    priority INTEGER NOT NULL,
    state TEXT NOT NULL,
    retries INTEGER NOT NULL,
    unverified_reason TEXT,
    notes JSON NOT NULL,
    rejection JSON,
    queued_at TEXT NOT NULL,
    finished_at TEXT
);
INSERT INTO "queue_entries" VALUES(1,'cs-1','i-1','agent/task-3','main',2,'landed',0,NULL,'[]',NULL,'2027-01-02T13:14:07.039Z','2027-01-02T13:14:07.224Z');
INSERT INTO "queue_entries" VALUES(2,'cs-2','i-2','agent/task-2','main',2,'returned',0,NULL,'[]','{"code":"CHECK_FAILED","reason":"Merged onto `main`, check `test` failed with exit status 1.","hints":["Rebase `agent/task-2` onto `main`, make the check pass, commit, and land it again."],"findings":[],"files":["bad.txt"],"hunks":[],"other_changes":["d8f177990c by `ada`: Write the notes"],"check":{"id":"213e716afb79fb5dc9b6fdf54ce46b08","name":"test","fingerprint":"d6f3a08f33a8ed0301c5ec4f78fb86ad4ade79e8","passed":false,"exit_code":1,"stdout":"Tested\n","stderr":"","duration_ms":3,"runs":2}}','2027-01-02T13:14:07.519Z','2027-01-02T13:14:07.656Z');
INSERT INTO "queue_entries" VALUES(3,'cs-3','i-5','agent/task-5','feature/translate',2,'landed',0,NULL,'[]',NULL,'2027-01-02T13:14:08.407Z','2027-01-02T13:14:08.530Z');
CREATE TABLE reviews (
    id BIGINT PRIMARY KEY,
    submission_id BIGINT NOT NULL UNIQUE REFERENCES submissions,
    task_id BIGINT NOT NULL REFERENCES tasks,
    reviewer TEXT NOT NULL,
    verdict TEXT NOT NULL,
    comments TEXT NOT NULL,
    created_at TEXT NOT NULL
);
INSERT INTO "reviews" VALUES(1,1,3,'bob','approve','','2027-01-02T13:14:07.039Z');
INSERT INTO "reviews" VALUES(2,2,2,'ada','approve','','2027-01-02T13:14:07.519Z');
CREATE TABLE schema_version (version INTEGER NOT NULL);
INSERT INTO "schema_version" VALUES(6);
CREATE TABLE sessions (
    id BIGINT PRIMARY KEY,
    project_id BIGINT NOT NULL UNIQUE REFERENCES projects,
    goal TEXT NOT NULL,
    state TEXT NOT NULL,
    branch TEXT NOT NULL,
    base TEXT NOT NULL,
    made_branch_at TEXT,
    options JSON NOT NULL,
    host TEXT,
    validation JSON,
    fix_cycles INTEGER NOT NULL,
    pull_request JSON,
    notes JSON NOT NULL,
    started_at TEXT NOT NULL
);
INSERT INTO "sessions" VALUES(1,2,'Translate','COMPLETE','feature/translate','main','d8f177990cae4099d4b7b3a27cc6117831b9e559','{"programs":[{"client":"agent","command":"echo Bonjour > README.fr"}],"max_agents":null,"timeout":null,"validate":null,"is_local":true}',NULL,'{"commit":"ce3f233ae06f23487b2bc09fbf0139578ecc5f83","merged_with":null,"collisions":[],"evidence":[{"id":"7b351b5701e9f00044984e26efa88f7d","name":"test","fingerprint":"54ca6a52742cdedc26a6b39e3ec3890af24d0df6","passed":true,"exit_code":0,"stdout":"Tested\n","stderr":"","duration_ms":3,"runs":1}]}',0,NULL,'[]','2027-01-02T13:14:08.261Z');
CREATE TABLE submissions (
    id BIGINT PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    task_id BIGINT NOT NULL REFERENCES tasks,
    submitted_by TEXT NOT NULL REFERENCES agents,
    content TEXT NOT NULL,
    self_assessment TEXT NOT NULL,
    status TEXT NOT NULL,
    escalated BOOLEAN NOT NULL,
    changeset_id TEXT REFERENCES changesets,
    code JSON,
    created_at TEXT NOT NULL
);
INSERT INTO "submissions" VALUES(1,1,3,'ada','Write the notes','','approved',0,'cs-1','{"commit":"bd77454cffcd285892b8641681c92f1601dee92f","base":"f9ad406bde2c9003b879fa1a0a86151b739e7ac8","branch":"agent/task-3","files":["notes.txt"],"deleted":[],"outside_scopes":["notes.txt"],"checks":[{"name":"test","passed":true,"output":"Tested"}],"diff":"diff --git a/notes.txt b/notes.txt\nnew file mode 100644\nindex 0000000..e38d7f6\n--- /dev/null\n+++ b/notes.txt\n@@ -0,0 +1 @@\n+Notes\n","diff_is_cut":false}','2027-01-02T13:14:06.955Z');
INSERT INTO "submissions" VALUES(2,1,2,'bob','Break the build','','approved',0,'cs-2','{"commit":"a99ea88443d65c86206cf526d5e2b5966b6a6562","base":"f9ad406bde2c9003b879fa1a0a86151b739e7ac8","branch":"agent/task-2","files":["bad.txt"],"deleted":[],"outside_scopes":[],"checks":[{"name":"test","passed":false,"output":"Tested"}],"diff":"diff --git a/bad.txt b/bad.txt\nnew file mode 100644\nindex 0000000..6258a58\n--- /dev/null\n+++ b/bad.txt\n@@ -0,0 +1 @@\n+Bad\n","diff_is_cut":false}','2027-01-02T13:14:07.440Z');
CREATE TABLE task_dependencies (
    needed_id BIGINT NOT NULL REFERENCES tasks,
    task_id BIGINT NOT NULL REFERENCES tasks,
    PRIMARY KEY (needed_id, task_id)
);
INSERT INTO "task_dependencies" VALUES(3,4);
CREATE TABLE tasks (
    id BIGINT PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    role TEXT NOT NULL,
    priority INTEGER NOT NULL,
    status TEXT NOT NULL,
    depends_on JSON NOT NULL,
    scopes JSON NOT NULL,
    unmet INTEGER NOT NULL CHECK (unmet >= 0),
    depth INTEGER NOT NULL,
    claimed_by TEXT REFERENCES agents,
    claimed_at TEXT,
    last_holder TEXT REFERENCES agents,
    lease_id TEXT UNIQUE REFERENCES leases ON DELETE SET NULL,
    iteration INTEGER NOT NULL,
    summary TEXT NOT NULL,
    artifacts JSON NOT NULL,
    intent_id TEXT UNIQUE REFERENCES intents,
    workspace_name TEXT,
    left_behind JSON,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    CHECK ((claimed_by IS NULL) OR status != 'open')
);
INSERT INTO "tasks" VALUES(1,1,'Write the notes','','any',2,'open','[]','[{"kind":"file","key":"notes.txt","operation":"modify"}]',0,0,NULL,NULL,NULL,NULL,0,'','[]',NULL,NULL,NULL,'2027-01-02T13:14:05.853Z','2027-01-02T13:14:05.853Z');
INSERT INTO "tasks" VALUES(2,1,'Break the build','','any',2,'in_progress','[]','[]',0,0,'bob','2027-01-02T13:14:06.599Z',NULL,'task-2',0,'Break the build','["bad.txt"]','i-2','task-2',NULL,'2027-01-02T13:14:05.926Z','2027-01-02T13:14:08.261Z');
INSERT INTO "tasks" VALUES(3,1,'Rename charge','','any',2,'done','[]','[{"kind":"symbol","key":"charge","operation":"rename"}]',0,1,'ada','2027-01-02T13:14:06.484Z',NULL,NULL,0,'Write the notes','["notes.txt"]','i-1','task-3',NULL,'2027-01-02T13:14:05.999Z','2027-01-02T13:14:07.244Z');
INSERT INTO "tasks" VALUES(4,1,'Announce it','','any',2,'open','[3]','[]',0,0,NULL,NULL,NULL,NULL,0,'','[]',NULL,NULL,NULL,'2027-01-02T13:14:06.071Z','2027-01-02T13:14:06.071Z');
INSERT INTO "tasks" VALUES(5,2,'Into French','','any',2,'done','[]','[]',0,0,'agent-5','2027-01-02T13:14:08.265Z',NULL,NULL,0,'Into French','["README.fr"]','i-5','task-5',NULL,'2027-01-02T13:14:08.261Z','2027-01-02T13:14:08.612Z');
CREATE TABLE turns (
    id BIGINT PRIMARY KEY,
    session_id BIGINT NOT NULL REFERENCES sessions,
    task_id BIGINT REFERENCES tasks,
    agent_id TEXT NOT NULL,
    purpose TEXT NOT NULL,
    program JSON NOT NULL,
    ending TEXT,
    transcript JSON NOT NULL,
    tree_before TEXT,
    handed_in_at TEXT,
    refusal JSON,
    started_at TEXT NOT NULL,
    ended_at TEXT
);
INSERT INTO "turns" VALUES(1,1,5,'agent-5','work','{"client":"agent","command":"echo Bonjour > README.fr"}','finished','{}',NULL,'2027-01-02T13:14:08.313Z',NULL,'2027-01-02T13:14:08.265Z','2027-01-02T13:14:08.313Z');
CREATE TABLE wishes (host TEXT PRIMARY KEY, goal TEXT NOT NULL, is_question BOOLEAN NOT NULL);
CREATE TABLE workspaces (
    path TEXT PRIMARY KEY,
    repository TEXT NOT NULL,
    first_port INTEGER NOT NULL UNIQUE,
    name TEXT,
    tenancy JSON,
    since TEXT NOT NULL,
    UNIQUE (repository, name)
);
INSERT INTO "workspaces" VALUES('/srv/home/.local/share/accord/shop-cebbfc4c/1','/srv/shop/.git',30430,'task-3','{"name":"task-3","branch":"agent/task-3","target":"main","base":"f9ad406bde2c9003b879fa1a0a86151b739e7ac8","agent":"ada"}','2027-01-02T13:14:06.517Z');
INSERT INTO "workspaces" VALUES('/srv/home/.local/share/accord/shop-cebbfc4c/2','/srv/shop/.git',28880,'task-2','{"name":"task-2","branch":"agent/task-2","target":"main","base":"f9ad406bde2c9003b879fa1a0a86151b739e7ac8","agent":"bob"}','2027-01-02T13:14:07.232Z');
INSERT INTO "workspaces" VALUES('/srv/home/.local/share/accord/shop-cebbfc4c/3','/srv/shop/.git',20520,NULL,NULL,'2027-01-02T13:14:08.664Z');
CREATE INDEX events_by_subject ON events (subject, seq);
CREATE INDEX agents_by_worktree ON agents (worktree);
CREATE INDEX intents_by_worktree ON intents (worktree);
CREATE INDEX unfinished_intents ON intents (agent_id) WHERE status NOT IN ('COMMITTED', 'DISCARDED');
CREATE INDEX leases_by_agent ON leases (agent_id);
CREATE INDEX leases_by_expiry ON leases (expires_at);
CREATE INDEX claims_by_intent ON claims (intent_id);
CREATE INDEX findings_by_status ON findings (status);
CREATE INDEX messages_by_recipient ON messages (recipient, seq);
CREATE INDEX messages_by_finding ON messages (conflict_id);
CREATE INDEX changesets_by_branch ON changesets (branch);
CREATE INDEX changesets_by_commit ON changesets (git_ref);
CREATE UNIQUE INDEX one_place_in_the_queue ON queue_entries (intent_id) WHERE state = 'queued';
CREATE INDEX queue_entries_by_state ON queue_entries (state, target);
CREATE INDEX queue_entries_by_intent ON queue_entries (intent_id, id);
CREATE INDEX queue_entries_by_branch ON queue_entries (branch, id);
CREATE INDEX tasks_in_order ON tasks (project_id, priority, id);
CREATE INDEX tasks_by_status ON tasks (project_id, status, priority, id);
CREATE INDEX ready_tasks ON tasks (project_id, priority, id) WHERE status = 'open' AND unmet = 0;
CREATE INDEX urgent_tasks ON tasks (project_id, priority, depth DESC, id) WHERE status = 'open' AND unmet = 0;
CREATE INDEX tasks_by_holder ON tasks (claimed_by, status);
CREATE INDEX tasks_with_code ON tasks (intent_id) WHERE intent_id IS NOT NULL AND status NOT IN ('done', 'cancelled');
CREATE UNIQUE INDEX one_pending_submission ON submissions (task_id) WHERE status = 'pending';
CREATE INDEX submissions_by_task ON submissions (task_id);
CREATE INDEX submissions_by_status ON submissions (project_id, status, id);
CREATE INDEX reviews_by_task ON reviews (task_id);
CREATE INDEX check_runs_by_task ON check_runs (task_id);
CREATE UNIQUE INDEX one_current_entry ON context_entries (project_id, key) WHERE is_current;
CREATE INDEX context_in_order ON context_entries (project_id, id);
CREATE INDEX context_terms_by_entry ON context_terms (entry_id);
CREATE INDEX decisions_in_order ON decisions (project_id, id);
CREATE INDEX discussions_in_order ON discussions (project_id, id);
CREATE INDEX posts_in_order ON posts (discussion_id, id);
CREATE UNIQUE INDEX one_session_on_a_branch ON sessions (branch) WHERE state NOT IN ('COMPLETE', 'FAILED', 'CANCELLED');
CREATE INDEX turns_by_session ON turns (session_id, id);
CREATE INDEX turns_by_task ON turns (task_id, id);
COMMIT;
