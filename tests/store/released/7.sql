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
INSERT INTO "agents" VALUES('ada','ada','ada','implementer','small','["python"]','/srv/home/.local/share/accord/shop-cebbfc4c/1','2027-01-02T13:14:08.988Z','2027-01-02T13:14:10.718Z');
INSERT INTO "agents" VALUES('operator','operator','operator',NULL,NULL,'[]',NULL,'2027-01-02T13:14:09.403Z','2027-01-02T13:14:09.554Z');
INSERT INTO "agents" VALUES('bob','bob','bob',NULL,NULL,'[]','/srv/home/.local/share/accord/shop-cebbfc4c/2','2027-01-02T13:14:09.651Z','2027-01-02T13:14:10.629Z');
INSERT INTO "agents" VALUES('stripe','stripe','stripe',NULL,NULL,'[]',NULL,'2027-01-02T13:14:11.111Z','2027-01-02T13:14:11.111Z');
INSERT INTO "agents" VALUES('paypal','paypal','paypal',NULL,NULL,'[]',NULL,'2027-01-02T13:14:11.162Z','2027-01-02T13:14:11.340Z');
INSERT INTO "agents" VALUES('agent-5','agent-5','agent-5',NULL,NULL,'[]',NULL,'2027-01-02T13:14:11.522Z','2027-01-02T13:14:11.718Z');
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
INSERT INTO "assessments" VALUES('a-1','paypal','i-4','i-3','conflicts','waiting','It goes first','2027-01-02T13:14:11.287Z');
CREATE TABLE chain_head (seq BIGINT NOT NULL, hash TEXT NOT NULL);
INSERT INTO "chain_head" VALUES(96,'237a8e161e76d260e9bc1784f48549765509b8278ff4851c79bbfb4f1592440d');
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
INSERT INTO "changesets" VALUES('cs-1','i-1',1,'ada','small','Write the notes','COMMITTED','cdc6bf55597f553d40cac22020b74172bdb1ee02','84f65c5785576691d26e2da9d930ae7e0b7e5186','f16cfb327e31cbcc74b0773ec1663c146214eb44','main','agent/task-3','/srv/home/.local/share/accord/shop-cebbfc4c/1','cdc6bf55597f553d40cac22020b74172bdb1ee02','[]','["notes.txt"]','[]','[]','[]','[]','[]','{}','0b0be3b678f6b218341b76c5ac8eeec28cc1fd48',0,'VERIFIED','04275b276313934f45dc396ced79fc0694af1fe5','2027-01-02T13:14:10.157Z');
INSERT INTO "changesets" VALUES('cs-2','i-2',1,'bob',NULL,'Break the build','PROVISIONAL','5b2e5dd3dbe08c33979a0cde44f6746901ae0b95','5c87f621a940eaab8d6d6472d7baf7163f2135e1','f16cfb327e31cbcc74b0773ec1663c146214eb44','main','agent/task-2','/srv/home/.local/share/accord/shop-cebbfc4c/2','5b2e5dd3dbe08c33979a0cde44f6746901ae0b95','[]','["bad.txt"]','[]','[]','[]','[]','[]','{}','7aa0720a16fc41707fb5c9af9781172c057a6000',0,NULL,NULL,'2027-01-02T13:14:10.595Z');
INSERT INTO "changesets" VALUES('cs-3','i-5',1,'agent-5',NULL,'Into French','COMMITTED','54ca6a52742cdedc26a6b39e3ec3890af24d0df6','92f0f2f882955e961526778c5669050e5442d076','04275b276313934f45dc396ced79fc0694af1fe5','feature/translate','agent/task-5','/srv/home/.local/share/accord/shop-cebbfc4c/3','54ca6a52742cdedc26a6b39e3ec3890af24d0df6','[]','["README.fr"]','[]','[]','[]','[]','[]','{}',NULL,0,'VERIFIED','ebfc50f58a6bf7e7c4189a2abdee752dc5ec63dc','2027-01-02T13:14:11.708Z');
CREATE TABLE check_jobs (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    revision TEXT NOT NULL,
    orders JSON,
    worker TEXT,
    started_at TEXT NOT NULL,
    expires_at TEXT NOT NULL,
    output TEXT NOT NULL,
    outcome JSON
);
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
INSERT INTO "check_runs" VALUES(1,1,'check test',0,1,0.003,'Tested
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
short lines','2027-01-02T13:14:09.504Z');
INSERT INTO "context_entries" VALUES(2,1,'style','Very short lines','[]','operator',1,'style
very short lines','2027-01-02T13:14:09.554Z');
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
INSERT INTO "counters" VALUES('tokens',1);
CREATE TABLE decisions (
    id BIGINT PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    decision TEXT NOT NULL,
    rationale TEXT NOT NULL,
    author TEXT NOT NULL,
    superseded_by BIGINT REFERENCES decisions,
    created_at TEXT NOT NULL
);
INSERT INTO "decisions" VALUES(1,1,'Use tabs','','operator',2,'2027-01-02T13:14:09.403Z');
INSERT INTO "decisions" VALUES(2,1,'Use spaces','','operator',NULL,'2027-01-02T13:14:09.452Z');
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
INSERT INTO "discussions" VALUES(1,1,'Cents or dollars?','open','ada',NULL,'',NULL,'2027-01-02T13:14:09.604Z',NULL);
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
INSERT INTO "events" VALUES(1,'2027-01-02T13:14:08.916Z','check.set','operator','test','{"check":{"run":["sh","-c","echo Tested; test ! -e bad.txt"],"timeout":1800,"paths":[]}}','','42da078bca02a827097faae7e44d7c6f2e715ec3537546d6eac1d6fb153a2893');
INSERT INTO "events" VALUES(2,'2027-01-02T13:14:08.988Z','agent.appeared','ada','ada','{}','42da078bca02a827097faae7e44d7c6f2e715ec3537546d6eac1d6fb153a2893','09424886c205ada31d01a813100cd0451b73989f102dafbb41d3c46fbcb1cc0a');
INSERT INTO "events" VALUES(3,'2027-01-02T13:14:08.988Z','agent.registered','ada','ada','{"role":"implementer","model":"small","capabilities":["python"],"worktree":"/srv/shop"}','09424886c205ada31d01a813100cd0451b73989f102dafbb41d3c46fbcb1cc0a','1b4f9943391203eba4b6d3c96ecc385b702cb72b91b1f73cbe0fbe05d0cd58cb');
INSERT INTO "events" VALUES(4,'2027-01-02T13:14:09.044Z','project.created','operator','project-1','{"goal":"Ship the shop ☃"}','1b4f9943391203eba4b6d3c96ecc385b702cb72b91b1f73cbe0fbe05d0cd58cb','56f18291f7f8dd8a031ab0450474add8047b0d18af6ce186c1ad36d3a9f87b1b');
INSERT INTO "events" VALUES(5,'2027-01-02T13:14:09.130Z','task.created','operator','task-1','{"title":"Write the notes"}','56f18291f7f8dd8a031ab0450474add8047b0d18af6ce186c1ad36d3a9f87b1b','6fbf5bf177f54ab3cbaf7b7bee02b13ba4f74f1bd557c5bb360a54eda62d4ff8');
INSERT INTO "events" VALUES(6,'2027-01-02T13:14:09.205Z','task.created','operator','task-2','{"title":"Break the build"}','6fbf5bf177f54ab3cbaf7b7bee02b13ba4f74f1bd557c5bb360a54eda62d4ff8','b267c8f64d48dfb10d4053fe9f256b24e96930fc81ddc006cf7cc5e9a286aa4c');
INSERT INTO "events" VALUES(7,'2027-01-02T13:14:09.278Z','task.created','operator','task-3','{"title":"Rename charge"}','b267c8f64d48dfb10d4053fe9f256b24e96930fc81ddc006cf7cc5e9a286aa4c','66dd1f86ca5c05c7a7d78572f4baa76ff499c7f460d1d95a6469d07580fd0a45');
INSERT INTO "events" VALUES(8,'2027-01-02T13:14:09.355Z','task.created','operator','task-4','{"title":"Announce it"}','66dd1f86ca5c05c7a7d78572f4baa76ff499c7f460d1d95a6469d07580fd0a45','19d733e754c2c7879fcd7ececd7fcdd14e241e3ba8c0cb4247a911719de9818a');
INSERT INTO "events" VALUES(9,'2027-01-02T13:14:09.403Z','agent.appeared','operator','operator','{}','19d733e754c2c7879fcd7ececd7fcdd14e241e3ba8c0cb4247a911719de9818a','b2958a4eeda1c627975b45a42198751a00dec5b96fb520659715bd22a9a0cb34');
INSERT INTO "events" VALUES(10,'2027-01-02T13:14:09.403Z','decision.recorded','operator','project-1','{"decision":1,"text":"Use tabs"}','b2958a4eeda1c627975b45a42198751a00dec5b96fb520659715bd22a9a0cb34','d08430ad0235f454cb810365288749f30287be423f320629abe252e9d95e10e7');
INSERT INTO "events" VALUES(11,'2027-01-02T13:14:09.452Z','decision.recorded','operator','project-1','{"decision":2,"text":"Use spaces"}','d08430ad0235f454cb810365288749f30287be423f320629abe252e9d95e10e7','b408a49035e0e16c38afd3126438c5af0fc3687bd20cde47e5a6f552dc7396fa');
INSERT INTO "events" VALUES(12,'2027-01-02T13:14:09.504Z','context.saved','operator','project-1','{"key":"style","entry":1}','b408a49035e0e16c38afd3126438c5af0fc3687bd20cde47e5a6f552dc7396fa','e2a7d825cbaeb959e6bc3f14f4bb0ad3243104d3a96294b7be8f0402f65f5146');
INSERT INTO "events" VALUES(13,'2027-01-02T13:14:09.554Z','context.saved','operator','project-1','{"key":"style","entry":2}','e2a7d825cbaeb959e6bc3f14f4bb0ad3243104d3a96294b7be8f0402f65f5146','5e443c31c3c44cba8236b6cf4a6ac8bb27270898941789c17e9fa354d83accd1');
INSERT INTO "events" VALUES(14,'2027-01-02T13:14:09.604Z','discussion.opened','ada','discussion-1','{"topic":"Cents or dollars?"}','5e443c31c3c44cba8236b6cf4a6ac8bb27270898941789c17e9fa354d83accd1','61fb34be25ec18b545d9c1254676326602f1fd73c695c422f7653e7c6af2ea12');
INSERT INTO "events" VALUES(15,'2027-01-02T13:14:09.651Z','agent.appeared','bob','bob','{}','61fb34be25ec18b545d9c1254676326602f1fd73c695c422f7653e7c6af2ea12','30ccd5a0a0c00e78f2eff5485335f035c3b85e02dafc75201747a94395f92417');
INSERT INTO "events" VALUES(16,'2027-01-02T13:14:09.651Z','discussion.posted','bob','discussion-1','{"post":1}','30ccd5a0a0c00e78f2eff5485335f035c3b85e02dafc75201747a94395f92417','2b33933ad8edcd4062ad9c022d63cf2c44738864b884f4b4619e620d55474cb5');
INSERT INTO "events" VALUES(17,'2027-01-02T13:14:09.769Z','task.claimed','ada','task-3','{"holder":"ada"}','2b33933ad8edcd4062ad9c022d63cf2c44738864b884f4b4619e620d55474cb5','b308440877cf9deeee53c06be29a6471c00ceb2cbafdd7ea75d8f56e43cceb46');
INSERT INTO "events" VALUES(18,'2027-01-02T13:14:09.769Z','intent.published','ada','i-1','{"summary":"Rename charge","scopes":[{"kind":"symbol","key":"charge","operation":"rename"}]}','b308440877cf9deeee53c06be29a6471c00ceb2cbafdd7ea75d8f56e43cceb46','2d048093a35e1bc06cecdad24564222779765f76c4b18a93841b639b57f5d731');
INSERT INTO "events" VALUES(19,'2027-01-02T13:14:09.784Z','workspace.added','operator','/srv/home/.local/share/accord/shop-cebbfc4c/1','{"first_port":30430}','2d048093a35e1bc06cecdad24564222779765f76c4b18a93841b639b57f5d731','77c5ab9674c5aa90d96be857c5c8a2a3a4ae6beff67dcf2534f97083448b167f');
INSERT INTO "events" VALUES(20,'2027-01-02T13:14:09.800Z','workspace.assigned','operator','task-3','{"path":"/srv/home/.local/share/accord/shop-cebbfc4c/1","branch":"agent/task-3"}','77c5ab9674c5aa90d96be857c5c8a2a3a4ae6beff67dcf2534f97083448b167f','ab2c372497e2ce88a9a234d8dee21a4cf8627af9c76bd00f08d0ce932dc4b546');
INSERT INTO "events" VALUES(21,'2027-01-02T13:14:09.806Z','intent.in_progress','ada','i-1','{}','ab2c372497e2ce88a9a234d8dee21a4cf8627af9c76bd00f08d0ce932dc4b546','2e20d50d8ca9660c1f4ebe59c192f19124aea8e71345bb976f610bdfbef05b8d');
INSERT INTO "events" VALUES(22,'2027-01-02T13:14:09.884Z','task.claimed','bob','task-2','{"holder":"bob"}','2e20d50d8ca9660c1f4ebe59c192f19124aea8e71345bb976f610bdfbef05b8d','ff273469daa3be353e16b39ae8a7b34cbcda04fc0712c96433009135e2600847');
INSERT INTO "events" VALUES(23,'2027-01-02T13:14:09.884Z','intent.published','bob','i-2','{"summary":"Break the build","scopes":[]}','ff273469daa3be353e16b39ae8a7b34cbcda04fc0712c96433009135e2600847','84161009d854b785cb854ceeace3e2d68001d53da77ec193effb485aba36fdd4');
INSERT INTO "events" VALUES(24,'2027-01-02T13:14:10.002Z','check.passed','accord','a393816558d69b196e5558524e902f60a0cfb328','{"check":"test","exit_code":0,"duration_ms":3}','84161009d854b785cb854ceeace3e2d68001d53da77ec193effb485aba36fdd4','3f8c84c4758af92203bb68c97d5dbbe622b49173fce6402d2443f4a7c68f9aa6');
INSERT INTO "events" VALUES(25,'2027-01-02T13:14:10.003Z','task.checked','','task-1','{"command":"check test","exit_code":0}','3f8c84c4758af92203bb68c97d5dbbe622b49173fce6402d2443f4a7c68f9aa6','7e7ab7bb03c2948e6dc5104a824bab4fdb89024d77cc97f4cadff904a9b50c9b');
INSERT INTO "events" VALUES(26,'2027-01-02T13:14:10.157Z','changeset.published','ada','cs-1','{"intent":"i-1","commit":"84f65c5785576691d26e2da9d930ae7e0b7e5186","model":"small"}','7e7ab7bb03c2948e6dc5104a824bab4fdb89024d77cc97f4cadff904a9b50c9b','73914428212c6da6ffcbecf210b08b1f9d82d8e1c6d26367fd455488615fd166');
INSERT INTO "events" VALUES(27,'2027-01-02T13:14:10.157Z','intent.provisional','ada','i-1','{}','73914428212c6da6ffcbecf210b08b1f9d82d8e1c6d26367fd455488615fd166','c094cce2b348712a4291c86f0c1bca0d2a16a1784a83d6ca191d1b10e3915041');
INSERT INTO "events" VALUES(28,'2027-01-02T13:14:10.188Z','check.passed','accord','cdc6bf55597f553d40cac22020b74172bdb1ee02','{"check":"test","exit_code":0,"duration_ms":3}','c094cce2b348712a4291c86f0c1bca0d2a16a1784a83d6ca191d1b10e3915041','2b9fd5f93de1ee3d896e681cda82eb34645cc99fedc13897fc4b9d956a34af76');
INSERT INTO "events" VALUES(29,'2027-01-02T13:14:10.194Z','task.in_review','ada','task-3','{"holder":"ada"}','2b9fd5f93de1ee3d896e681cda82eb34645cc99fedc13897fc4b9d956a34af76','2cfe61daac5033a81bf1385e3050a6f739329ebb63f7711a34bf481cd1cd77c3');
INSERT INTO "events" VALUES(30,'2027-01-02T13:14:10.275Z','review.posted','bob','task-3','{"submission":1,"verdict":"approve"}','2cfe61daac5033a81bf1385e3050a6f739329ebb63f7711a34bf481cd1cd77c3','562a7d2d06d1415aeec7918ba6c7f7f6a365d2cbc7cd7c5c5a414553d2171c12');
INSERT INTO "events" VALUES(31,'2027-01-02T13:14:10.275Z','changeset.approved','bob','cs-1','{"diff":"0b0be3b678f6b218341b76c5ac8eeec28cc1fd48","reason":""}','562a7d2d06d1415aeec7918ba6c7f7f6a365d2cbc7cd7c5c5a414553d2171c12','5559424891a17baa381d6913d3bf3d787201df5a9e59ecab6b7fd95bfeafa02d');
INSERT INTO "events" VALUES(32,'2027-01-02T13:14:10.275Z','queue.added','ada','cs-1','{"priority":2,"unverified":null}','5559424891a17baa381d6913d3bf3d787201df5a9e59ecab6b7fd95bfeafa02d','fc133068453e9c6eab6fccae3a7a6a5a5f5c4269b7e5e5e9815a068852c45374');
INSERT INTO "events" VALUES(33,'2027-01-02T13:14:10.275Z','task.landing','ada','task-3','{"holder":"ada"}','fc133068453e9c6eab6fccae3a7a6a5a5f5c4269b7e5e5e9815a068852c45374','11115a5f60110ab09b352182f150c0a863446b92fd33f54c5a640c6b64447099');
INSERT INTO "events" VALUES(34,'2027-01-02T13:14:10.393Z','task.claimed','bob','task-2','{"holder":"bob"}','11115a5f60110ab09b352182f150c0a863446b92fd33f54c5a640c6b64447099','171e8efaab04a8616c7490ac68305984dad0d3dcb34e67140df67cff96058483');
INSERT INTO "events" VALUES(35,'2027-01-02T13:14:10.409Z','workspace.added','operator','/srv/home/.local/share/accord/shop-cebbfc4c/2','{"first_port":28880}','171e8efaab04a8616c7490ac68305984dad0d3dcb34e67140df67cff96058483','d74c1c75ca1554c3d0502e2d56614f4ae75b804304a73490114a7a2ca7fcd8ce');
INSERT INTO "events" VALUES(36,'2027-01-02T13:14:10.413Z','queue.batch','accord','main','{"changesets":["cs-1"],"tip":"04275b276313934f45dc396ced79fc0694af1fe5"}','d74c1c75ca1554c3d0502e2d56614f4ae75b804304a73490114a7a2ca7fcd8ce','9507e6856cdef1ff7bdadc2587b39a3fe97eee6fc87ef5e687a40c81cda4639d');
INSERT INTO "events" VALUES(37,'2027-01-02T13:14:10.425Z','queue.landed','accord','cs-1','{"notes":[]}','9507e6856cdef1ff7bdadc2587b39a3fe97eee6fc87ef5e687a40c81cda4639d','170ef7f296d9d377a2cbb40093541eef53c4d25eb0b2f7e230b1d442d78feec0');
INSERT INTO "events" VALUES(38,'2027-01-02T13:14:10.425Z','changeset.committed','accord','cs-1','{"verification":"VERIFIED","landed_commit":"04275b276313934f45dc396ced79fc0694af1fe5","tested_commit":"04275b276313934f45dc396ced79fc0694af1fe5"}','170ef7f296d9d377a2cbb40093541eef53c4d25eb0b2f7e230b1d442d78feec0','3a8975713cfbd6a5961b30d046270c5386d14f58183f4faa6718b7907828d485');
INSERT INTO "events" VALUES(39,'2027-01-02T13:14:10.425Z','intent.committed','accord','i-1','{}','3a8975713cfbd6a5961b30d046270c5386d14f58183f4faa6718b7907828d485','3b0daa9b34d37ab688d99a1675a2e2de3459f71ff8af781a03189bd7c9ed9467');
INSERT INTO "events" VALUES(40,'2027-01-02T13:14:10.429Z','workspace.assigned','operator','task-2','{"path":"/srv/home/.local/share/accord/shop-cebbfc4c/2","branch":"agent/task-2"}','3b0daa9b34d37ab688d99a1675a2e2de3459f71ff8af781a03189bd7c9ed9467','d886a4d3dfc3f448fa1d49b212cfa4381a3929e65107daa4fb7cca849e83ac61');
INSERT INTO "events" VALUES(41,'2027-01-02T13:14:10.439Z','task.done','accord','task-3','{"holder":"ada"}','d886a4d3dfc3f448fa1d49b212cfa4381a3929e65107daa4fb7cca849e83ac61','b353e65e3c6733640f07d27cad09c02ed0e47bc08d3e531b593d6239ae65519f');
INSERT INTO "events" VALUES(42,'2027-01-02T13:14:10.440Z','intent.in_progress','bob','i-2','{}','b353e65e3c6733640f07d27cad09c02ed0e47bc08d3e531b593d6239ae65519f','e9db0fa8de97eb3dd0857ff7d1904c796cffa3e1f703c4b86ec7a17062ce8174');
INSERT INTO "events" VALUES(43,'2027-01-02T13:14:10.595Z','changeset.published','bob','cs-2','{"intent":"i-2","commit":"5c87f621a940eaab8d6d6472d7baf7163f2135e1","model":null}','e9db0fa8de97eb3dd0857ff7d1904c796cffa3e1f703c4b86ec7a17062ce8174','e408fcf19bd011393b8d4cc81f888007b4da392f597aeae09290e85a40fcf872');
INSERT INTO "events" VALUES(44,'2027-01-02T13:14:10.595Z','intent.provisional','bob','i-2','{}','e408fcf19bd011393b8d4cc81f888007b4da392f597aeae09290e85a40fcf872','3af7740cf41e850df499c36a8bd437d258b6a62ec0ce56973bb7fd77fcc13770');
INSERT INTO "events" VALUES(45,'2027-01-02T13:14:10.625Z','check.failed','accord','5b2e5dd3dbe08c33979a0cde44f6746901ae0b95','{"check":"test","exit_code":1,"duration_ms":3}','3af7740cf41e850df499c36a8bd437d258b6a62ec0ce56973bb7fd77fcc13770','474b2ae5f7cb38f3f0c1e24d7350954489da76d424646e7339a5033b321c088c');
INSERT INTO "events" VALUES(46,'2027-01-02T13:14:10.629Z','task.in_review','bob','task-2','{"holder":"bob"}','474b2ae5f7cb38f3f0c1e24d7350954489da76d424646e7339a5033b321c088c','a91304533910d6c8eb5d90317caae06eae19be4b10cb14b872bd0df06f30b2ae');
INSERT INTO "events" VALUES(47,'2027-01-02T13:14:10.718Z','review.posted','ada','task-2','{"submission":2,"verdict":"approve"}','a91304533910d6c8eb5d90317caae06eae19be4b10cb14b872bd0df06f30b2ae','160d1b993a8e6a8930d92d510124dbc011ac225b9a18fc13bcbcaa91ea934f2e');
INSERT INTO "events" VALUES(48,'2027-01-02T13:14:10.718Z','changeset.approved','ada','cs-2','{"diff":"7aa0720a16fc41707fb5c9af9781172c057a6000","reason":""}','160d1b993a8e6a8930d92d510124dbc011ac225b9a18fc13bcbcaa91ea934f2e','81e8cbbbff3fc68b2e01c6174f97660f0e7102fe066b290f53d2f14e746d6f8c');
INSERT INTO "events" VALUES(49,'2027-01-02T13:14:10.718Z','queue.added','bob','cs-2','{"priority":2,"unverified":null}','81e8cbbbff3fc68b2e01c6174f97660f0e7102fe066b290f53d2f14e746d6f8c','052d289c76f553dc44f541db25b0a256615c347617961bae2cb08ca7ff69c9e0');
INSERT INTO "events" VALUES(50,'2027-01-02T13:14:10.718Z','task.landing','bob','task-2','{"holder":"bob"}','052d289c76f553dc44f541db25b0a256615c347617961bae2cb08ca7ff69c9e0','3d7797f5de32be53c82ee5015bbb32045fc1837be78d4996a1e3d1a88b5691e6');
INSERT INTO "events" VALUES(51,'2027-01-02T13:14:10.852Z','queue.batch','accord','main','{"changesets":["cs-2"],"tip":"ab73024e8830f6d26ee2f3ebf9da31f5b30f5056"}','3d7797f5de32be53c82ee5015bbb32045fc1837be78d4996a1e3d1a88b5691e6','ecd83bb8d850e8241a0808ca52832f8097fdb81f9d44d044ccf48fbcb7ec0843');
INSERT INTO "events" VALUES(52,'2027-01-02T13:14:10.870Z','check.failed','accord','d6f3a08f33a8ed0301c5ec4f78fb86ad4ade79e8','{"check":"test","exit_code":1,"duration_ms":3}','ecd83bb8d850e8241a0808ca52832f8097fdb81f9d44d044ccf48fbcb7ec0843','37e23e28444cff2d2badd5ced37cea265822f9b4609b7a137bdc6316aa162d1d');
INSERT INTO "events" VALUES(53,'2027-01-02T13:14:10.884Z','check.failed','accord','d6f3a08f33a8ed0301c5ec4f78fb86ad4ade79e8','{"check":"test","exit_code":1,"duration_ms":3}','37e23e28444cff2d2badd5ced37cea265822f9b4609b7a137bdc6316aa162d1d','09be4b6f48b5a3cf334ace2f97b06724a5da9e2da6d306130837962adbe118d9');
INSERT INTO "events" VALUES(54,'2027-01-02T13:14:10.887Z','queue.returned','accord','cs-2','{"reason":"Merged onto `main`, check `test` failed with exit status 1."}','09be4b6f48b5a3cf334ace2f97b06724a5da9e2da6d306130837962adbe118d9','2c39d54794da1ccee3c2b731b5d768072c59079ef656eae3d86c309bef3d7dfd');
INSERT INTO "events" VALUES(55,'2027-01-02T13:14:11.056Z','finding.opened','accord','f-db1454612d','{"kind":"broken_reference","severity":"HIGH","scope":{"kind":"symbol","key":"charge","operation":"remove"}}','2c39d54794da1ccee3c2b731b5d768072c59079ef656eae3d86c309bef3d7dfd','9af59080a04891e7b6e60830d80466725adafd22181d33625f47ae6fec5f3f8c');
INSERT INTO "events" VALUES(56,'2027-01-02T13:14:11.111Z','agent.appeared','stripe','stripe','{}','9af59080a04891e7b6e60830d80466725adafd22181d33625f47ae6fec5f3f8c','22a663f3cec2f4d307de1a1189a5ffcad55b0c9587ccd2b8c1d61a356953d318');
INSERT INTO "events" VALUES(57,'2027-01-02T13:14:11.111Z','intent.published','stripe','i-3','{"summary":"Rename charge","scopes":[{"kind":"symbol","key":"charge","operation":"rename"}]}','22a663f3cec2f4d307de1a1189a5ffcad55b0c9587ccd2b8c1d61a356953d318','43342cd294a4f41cac3377d7d15ab107148517e92ff6de0407afa3ca9e71ccd4');
INSERT INTO "events" VALUES(58,'2027-01-02T13:14:11.111Z','finding.opened','accord','f-0b766000dc','{"kind":"replace_vs_extend","severity":"MEDIUM","scope":{"kind":"symbol","key":"charge","operation":"rename"}}','43342cd294a4f41cac3377d7d15ab107148517e92ff6de0407afa3ca9e71ccd4','1e389af7e9229030d1b88fb685ea64d0ad3481dabd6e7452ef38dadae2ff7007');
INSERT INTO "events" VALUES(59,'2027-01-02T13:14:11.162Z','agent.appeared','paypal','paypal','{}','1e389af7e9229030d1b88fb685ea64d0ad3481dabd6e7452ef38dadae2ff7007','67cd5517883acdcf50e8a99c219e1e01216e272af6f2fc831ec03085f652a8e3');
INSERT INTO "events" VALUES(60,'2027-01-02T13:14:11.162Z','intent.published','paypal','i-4','{"summary":"Add PayPal","scopes":[{"kind":"symbol","key":"charge","operation":"extend"}]}','67cd5517883acdcf50e8a99c219e1e01216e272af6f2fc831ec03085f652a8e3','6bf126accbfef68f56ccb617331908ca16e0336763bc2ea4b947d75893fde42f');
INSERT INTO "events" VALUES(61,'2027-01-02T13:14:11.162Z','finding.opened','accord','f-dcdc9056ec','{"kind":"replace_vs_extend","severity":"HIGH","scope":{"kind":"symbol","key":"charge","operation":"rename"}}','6bf126accbfef68f56ccb617331908ca16e0336763bc2ea4b947d75893fde42f','854070a8531d8a0f7c42e0fb95462f8e593f32574a4a7afb0b61cd3629570c50');
INSERT INTO "events" VALUES(62,'2027-01-02T13:14:11.223Z','work.claimed','paypal','i-4','{"scopes":[{"kind":"symbol","key":"charge","operation":"extend"}],"lease_seconds":3600}','854070a8531d8a0f7c42e0fb95462f8e593f32574a4a7afb0b61cd3629570c50','649c78271408b0621a27df4d626c8c0c2c79dcbb293d28b239d0215e945ec1cc');
INSERT INTO "events" VALUES(63,'2027-01-02T13:14:11.223Z','intent.claimed','paypal','i-4','{}','649c78271408b0621a27df4d626c8c0c2c79dcbb293d28b239d0215e945ec1cc','497dca57a6d28f7c5932e599a59a3eac80bdce3799c0b2d17729e2b1f66dc7a5');
INSERT INTO "events" VALUES(64,'2027-01-02T13:14:11.287Z','intent.assessed','paypal','i-4','{"assessment":{"id":"a-1","agent_id":"paypal","intent_id":"i-4","related_intent_id":"i-3","verdict":"conflicts","action":"waiting","rationale":"It goes first","created_at":"2027-01-02T13:14:11.287Z"}}','497dca57a6d28f7c5932e599a59a3eac80bdce3799c0b2d17729e2b1f66dc7a5','9aa80c0ab8af16aa56f7bafc25a71c601cf4f5c45f61dab510a933f2206cc013');
INSERT INTO "events" VALUES(65,'2027-01-02T13:14:11.340Z','message.sent','paypal','m-11','{"to":"stripe","conflict":null}','9aa80c0ab8af16aa56f7bafc25a71c601cf4f5c45f61dab510a933f2206cc013','198ec3b7f9b636e781fbcc591158904b19a96b89a028ad2e09841c1a73fc6168');
INSERT INTO "events" VALUES(66,'2027-01-02T13:14:11.516Z','project.created','operator','project-2','{"goal":"Translate"}','198ec3b7f9b636e781fbcc591158904b19a96b89a028ad2e09841c1a73fc6168','0f8b60c7204a50983dc94f6276098878d0a2881128b0243feb11caa9253ca708');
INSERT INTO "events" VALUES(67,'2027-01-02T13:14:11.516Z','session.started','operator','session-1','{"goal":"Translate","branch":"feature/translate"}','0f8b60c7204a50983dc94f6276098878d0a2881128b0243feb11caa9253ca708','bccf5ab395c798fb7a0865cf7662d04d93631b1f6e35cf0c3f9cf829aac70c6e');
INSERT INTO "events" VALUES(68,'2027-01-02T13:14:11.516Z','task.in_progress','accord','task-2','{"holder":"bob"}','bccf5ab395c798fb7a0865cf7662d04d93631b1f6e35cf0c3f9cf829aac70c6e','372c62a932c5787f20cedc99c8686852919d7cea6b268727780b149a6b09f439');
INSERT INTO "events" VALUES(69,'2027-01-02T13:14:11.516Z','task.created','operator','task-5','{"title":"Into French"}','372c62a932c5787f20cedc99c8686852919d7cea6b268727780b149a6b09f439','7c38118d24a0eff56e39c4b1fffc30939fdb4cacd4e2a9d82339e1e43143aaaf');
INSERT INTO "events" VALUES(70,'2027-01-02T13:14:11.522Z','agent.appeared','agent-5','agent-5','{}','7c38118d24a0eff56e39c4b1fffc30939fdb4cacd4e2a9d82339e1e43143aaaf','959c9189d47523ffe9ec28635cef71518f3c90be321419f40f7e5c72089256dc');
INSERT INTO "events" VALUES(71,'2027-01-02T13:14:11.522Z','task.claimed','agent-5','task-5','{"holder":"agent-5"}','959c9189d47523ffe9ec28635cef71518f3c90be321419f40f7e5c72089256dc','883b174dc2b5d1a454dad8729a308fc96a8468b640f6affbbc5266c97b6e870f');
INSERT INTO "events" VALUES(72,'2027-01-02T13:14:11.522Z','turn.begun','agent-5','session-1','{"purpose":"work","task":5}','883b174dc2b5d1a454dad8729a308fc96a8468b640f6affbbc5266c97b6e870f','6a9dc18472e802f01b9297630b765d5856dd514c7488e193bd766118f659e2e9');
INSERT INTO "events" VALUES(73,'2027-01-02T13:14:11.527Z','task.claimed','agent-5','task-5','{"holder":"agent-5"}','6a9dc18472e802f01b9297630b765d5856dd514c7488e193bd766118f659e2e9','12a1bdfb1e1e3ff6ab4eb7a16b8b937b993465d2931ae82d9a2c968c9f60d100');
INSERT INTO "events" VALUES(74,'2027-01-02T13:14:11.527Z','intent.published','agent-5','i-5','{"summary":"Into French","scopes":[]}','12a1bdfb1e1e3ff6ab4eb7a16b8b937b993465d2931ae82d9a2c968c9f60d100','c6af946e7e0c35551550b0bf123e8563fa5a23b58617ad40f4a775361afd72b8');
INSERT INTO "events" VALUES(75,'2027-01-02T13:14:11.528Z','session.working','accord','session-1','{"notes":[]}','c6af946e7e0c35551550b0bf123e8563fa5a23b58617ad40f4a775361afd72b8','c310dfa7d442307e08ceb5d2144c46fc79e471fe574141e71cfdf05da18f16e2');
INSERT INTO "events" VALUES(76,'2027-01-02T13:14:11.555Z','workspace.added','operator','/srv/home/.local/share/accord/shop-cebbfc4c/3','{"first_port":20520}','c310dfa7d442307e08ceb5d2144c46fc79e471fe574141e71cfdf05da18f16e2','a72ab29e734e6ed8880b08ca811000a68b199b1a223efc56b0c547e34460baa4');
INSERT INTO "events" VALUES(77,'2027-01-02T13:14:11.575Z','workspace.assigned','operator','task-5','{"path":"/srv/home/.local/share/accord/shop-cebbfc4c/3","branch":"agent/task-5"}','a72ab29e734e6ed8880b08ca811000a68b199b1a223efc56b0c547e34460baa4','0d70671988d196d02acacf7d6281376583ab96c424f5fe061ff98d9e8f2a2b03');
INSERT INTO "events" VALUES(78,'2027-01-02T13:14:11.586Z','intent.in_progress','agent-5','i-5','{}','0d70671988d196d02acacf7d6281376583ab96c424f5fe061ff98d9e8f2a2b03','a69df63b8317c44a12651a425350974cc8c9fade8bdc1109bee58b59d3f8c50e');
INSERT INTO "events" VALUES(79,'2027-01-02T13:14:11.595Z','turn.finished','agent-5','session-1','{"task":5}','a69df63b8317c44a12651a425350974cc8c9fade8bdc1109bee58b59d3f8c50e','a06547c7d7185edd9d8f122cd21c923a53ed133285392774131a767a4caa175b');
INSERT INTO "events" VALUES(80,'2027-01-02T13:14:11.708Z','changeset.published','agent-5','cs-3','{"intent":"i-5","commit":"92f0f2f882955e961526778c5669050e5442d076","model":null}','a06547c7d7185edd9d8f122cd21c923a53ed133285392774131a767a4caa175b','fcb101a39f4b0f05757bb74ac442bccd685fe32f931935ddc8816b4300056260');
INSERT INTO "events" VALUES(81,'2027-01-02T13:14:11.708Z','intent.provisional','agent-5','i-5','{}','fcb101a39f4b0f05757bb74ac442bccd685fe32f931935ddc8816b4300056260','723fd68c093f414b472bb0fb5377e413763720087ae43d882065cddfbeaff47d');
INSERT INTO "events" VALUES(82,'2027-01-02T13:14:11.718Z','queue.added','agent-5','cs-3','{"priority":2,"unverified":null}','723fd68c093f414b472bb0fb5377e413763720087ae43d882065cddfbeaff47d','b6210dd3e8dc36082a39188b71ee8bd360b261a134d967c813b999d38f465552');
INSERT INTO "events" VALUES(83,'2027-01-02T13:14:11.718Z','task.landing','agent-5','task-5','{"holder":"agent-5"}','b6210dd3e8dc36082a39188b71ee8bd360b261a134d967c813b999d38f465552','9563acc5e24f942eac86dc127274984d67a408cd1cf6024dcca56856a729bbe7');
INSERT INTO "events" VALUES(84,'2027-01-02T13:14:11.723Z','session.merging','accord','session-1','{"notes":[]}','9563acc5e24f942eac86dc127274984d67a408cd1cf6024dcca56856a729bbe7','c51fbc16bce01f63d9b246524b67b12784281b6e53cc5c9dbeabb14fcdf190c0');
INSERT INTO "events" VALUES(85,'2027-01-02T13:14:11.898Z','queue.batch','accord','feature/translate','{"changesets":["cs-3"],"tip":"ebfc50f58a6bf7e7c4189a2abdee752dc5ec63dc"}','c51fbc16bce01f63d9b246524b67b12784281b6e53cc5c9dbeabb14fcdf190c0','2a353b82c5b893bb4c389e4f9ae1afacb5e723d9ab80a4e11536a287ec9853d5');
INSERT INTO "events" VALUES(86,'2027-01-02T13:14:11.947Z','check.passed','accord','54ca6a52742cdedc26a6b39e3ec3890af24d0df6','{"check":"test","exit_code":0,"duration_ms":6}','2a353b82c5b893bb4c389e4f9ae1afacb5e723d9ab80a4e11536a287ec9853d5','14e6fcc0640ac1e86f7a05a97c95bc498d1e91276839ad353705e3f315e3b0c9');
INSERT INTO "events" VALUES(87,'2027-01-02T13:14:11.963Z','queue.landed','accord','cs-3','{"notes":[]}','14e6fcc0640ac1e86f7a05a97c95bc498d1e91276839ad353705e3f315e3b0c9','1f81c00368bc595689df6d8ee448dce442731792c0036607f90fdd90a132a70e');
INSERT INTO "events" VALUES(88,'2027-01-02T13:14:11.963Z','changeset.committed','accord','cs-3','{"verification":"VERIFIED","landed_commit":"ebfc50f58a6bf7e7c4189a2abdee752dc5ec63dc","tested_commit":"ebfc50f58a6bf7e7c4189a2abdee752dc5ec63dc"}','1f81c00368bc595689df6d8ee448dce442731792c0036607f90fdd90a132a70e','03fc6ed995d7d0bd1c9b12db6e453815b58948aeabc54329001128a7035aea48');
INSERT INTO "events" VALUES(89,'2027-01-02T13:14:11.963Z','intent.committed','accord','i-5','{}','03fc6ed995d7d0bd1c9b12db6e453815b58948aeabc54329001128a7035aea48','baa0f5b79d0e7462ba879325b5e7fe714f6b0005c9dcc859fb45f0a862148a71');
INSERT INTO "events" VALUES(90,'2027-01-02T13:14:12.029Z','task.done','accord','task-5','{"holder":"agent-5"}','baa0f5b79d0e7462ba879325b5e7fe714f6b0005c9dcc859fb45f0a862148a71','f0757186fdf3f1b3a7919dad681480caf79dc93ac21d457a066b2548cefa894a');
INSERT INTO "events" VALUES(91,'2027-01-02T13:14:12.143Z','workspace.released','operator','task-5','{"path":"/srv/home/.local/share/accord/shop-cebbfc4c/3"}','f0757186fdf3f1b3a7919dad681480caf79dc93ac21d457a066b2548cefa894a','b64f1bdf53d007a14bfbbcb930418109468386b76bdb662c84ab90bc77200b65');
INSERT INTO "events" VALUES(92,'2027-01-02T13:14:12.190Z','session.validating','accord','session-1','{"notes":[]}','b64f1bdf53d007a14bfbbcb930418109468386b76bdb662c84ab90bc77200b65','d1ac6101a72f6880a94efef7f015245102ac0f19c44d0e8fbbf2061c02246497');
INSERT INTO "events" VALUES(93,'2027-01-02T13:14:12.197Z','session.ready','accord','session-1','{"notes":[]}','d1ac6101a72f6880a94efef7f015245102ac0f19c44d0e8fbbf2061c02246497','6904d805970e32db6137f094be80f8a85c1fcccff5d56a987af18eb73d59f7dd');
INSERT INTO "events" VALUES(94,'2027-01-02T13:14:12.197Z','session.complete','accord','session-1','{"notes":[]}','6904d805970e32db6137f094be80f8a85c1fcccff5d56a987af18eb73d59f7dd','1487c83d9ba7ac82db35b1e012ac7e107693dd640f4097bcb93150ffdea2382a');
INSERT INTO "events" VALUES(95,'2027-01-02T13:14:12.281Z','queue.paused','operator','main','{}','1487c83d9ba7ac82db35b1e012ac7e107693dd640f4097bcb93150ffdea2382a','a574348b234ad67edf1c680f3fd11fc10e9a127b8f2e2ac6d06340d20b8d4357');
INSERT INTO "events" VALUES(96,'2027-01-02T13:14:12.329Z','token.created','operator','t-1','{"agent":"ada"}','a574348b234ad67edf1c680f3fd11fc10e9a127b8f2e2ac6d06340d20b8d4357','237a8e161e76d260e9bc1784f48549765509b8278ff4851c79bbfb4f1592440d');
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
','',3,1);
INSERT INTO "evidence" VALUES('f3451b488bc70362052d46e3b229e5f4','test','cdc6bf55597f553d40cac22020b74172bdb1ee02',1,0,'Tested
','',3,1);
INSERT INTO "evidence" VALUES('c43d8f8c2b5694a660fd081afd7a552e','test','5b2e5dd3dbe08c33979a0cde44f6746901ae0b95',0,1,'Tested
','',3,1);
INSERT INTO "evidence" VALUES('213e716afb79fb5dc9b6fdf54ce46b08','test','d6f3a08f33a8ed0301c5ec4f78fb86ad4ade79e8',0,1,'Tested
','',3,2);
INSERT INTO "evidence" VALUES('7b351b5701e9f00044984e26efa88f7d','test','54ca6a52742cdedc26a6b39e3ec3890af24d0df6',1,0,'Tested
','',6,1);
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
INSERT INTO "intents" VALUES('i-1',1,'ada','Rename charge','COMMITTED','[{"kind":"symbol","key":"charge","operation":"rename"}]','[]','task-3',NULL,'{}',1,NULL,'/srv/home/.local/share/accord/shop-cebbfc4c/1','2027-01-02T13:14:09.769Z');
INSERT INTO "intents" VALUES('i-2',2,'bob','Break the build','PROVISIONAL','[]','[]','task-2',NULL,'{}',1,NULL,'/srv/home/.local/share/accord/shop-cebbfc4c/2','2027-01-02T13:14:09.884Z');
INSERT INTO "intents" VALUES('i-3',3,'stripe','Rename charge','INTENT','[{"kind":"symbol","key":"charge","operation":"rename"}]','[]',NULL,NULL,'{}',0,NULL,'/srv/shop','2027-01-02T13:14:11.111Z');
INSERT INTO "intents" VALUES('i-4',4,'paypal','Add PayPal','CLAIMED','[{"kind":"symbol","key":"charge","operation":"extend"}]','[]',NULL,NULL,'{}',0,NULL,'/srv/shop','2027-01-02T13:14:11.162Z');
INSERT INTO "intents" VALUES('i-5',5,'agent-5','Into French','COMMITTED','[]','[]','task-5',NULL,'{}',0,NULL,NULL,'2027-01-02T13:14:11.527Z');
CREATE TABLE landed_commits (original TEXT PRIMARY KEY, landed_as TEXT NOT NULL);
INSERT INTO "landed_commits" VALUES('84f65c5785576691d26e2da9d930ae7e0b7e5186','04275b276313934f45dc396ced79fc0694af1fe5');
INSERT INTO "landed_commits" VALUES('92f0f2f882955e961526778c5669050e5442d076','ebfc50f58a6bf7e7c4189a2abdee752dc5ec63dc');
CREATE TABLE leases (
    id TEXT PRIMARY KEY,
    agent_id TEXT NOT NULL REFERENCES agents,
    lease_seconds INTEGER NOT NULL,
    expires_at TEXT NOT NULL
);
INSERT INTO "leases" VALUES('c-1','paypal',3600,'2027-01-02T14:14:11.340Z');
INSERT INTO "leases" VALUES('task-2','bob',900,'2027-01-02T13:29:11.516Z');
CREATE TABLE local_targets (target TEXT PRIMARY KEY, machine TEXT NOT NULL DEFAULT '');
INSERT INTO "local_targets" VALUES('feature/translate','');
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
INSERT INTO "messages" VALUES('m-1',1,'ada','accord','ada','notice','Discussion 1, "Cents or dollars?", has a post from `bob`: "Cents"',NULL,NULL,'{}','2027-01-02T13:14:09.651Z',NULL);
INSERT INTO "messages" VALUES('m-2',2,'ada','accord','ada','notice','`bob` approved task 3.',NULL,NULL,'{}','2027-01-02T13:14:10.275Z',NULL);
INSERT INTO "messages" VALUES('m-3',3,'ada','accord','ada','landed','cs-1 landed on `main` as 04275b2763.',NULL,'cs-1','{}','2027-01-02T13:14:10.425Z',NULL);
INSERT INTO "messages" VALUES('m-4',4,'bob','accord','bob','notice','`ada` approved task 2.',NULL,NULL,'{}','2027-01-02T13:14:10.718Z',NULL);
INSERT INTO "messages" VALUES('m-5',5,'bob','accord','bob','returned','cs-2 (`agent/task-2`) did not land. Merged onto `main`, check `test` failed with exit status 1.
The other change: 04275b2763 by `ada`: Write the notes
> Tested
Rebase `agent/task-2` onto `main`, make the check pass, commit, and land it again.',NULL,'cs-2','{"code":"CHECK_FAILED","files":["bad.txt"],"findings":[]}','2027-01-02T13:14:10.887Z',NULL);
INSERT INTO "messages" VALUES('m-6',6,'paypal','accord','paypal','finding','HIGH broken_reference: stripe changed a name: `charge` is now `charge_card`, in billing.py:1. New code in paypal uses `charge`. [stripe: billing.py:1] [paypal: paypal.py:1] In paypal, use `charge_card`; or keep the old form working in stripe.','f-db1454612d',NULL,'{}','2027-01-02T13:14:11.056Z',NULL);
INSERT INTO "messages" VALUES('m-7',7,'stripe','accord','stripe','finding','HIGH broken_reference: stripe changed a name: `charge` is now `charge_card`, in billing.py:1. New code in paypal uses `charge`. [stripe: billing.py:1] [paypal: paypal.py:1] In paypal, use `charge_card`; or keep the old form working in stripe.','f-db1454612d',NULL,'{}','2027-01-02T13:14:11.056Z',NULL);
INSERT INTO "messages" VALUES('m-8',8,'paypal','accord','paypal','finding','MEDIUM replace_vs_extend: `stripe` plans to rename `charge` ("Rename charge"), and `paypal` has a new use of `charge`, in paypal.py:1. The one may rely on what the other takes away. [paypal: paypal.py:1] Agree on an order: land the change that will rename `charge` first, and make the other depend on it and build on the result.','f-0b766000dc',NULL,'{}','2027-01-02T13:14:11.111Z',NULL);
INSERT INTO "messages" VALUES('m-9',9,'stripe','accord','stripe','finding','HIGH replace_vs_extend: `stripe` plans to rename `charge` ("Rename charge"), and `paypal` plans to extend `charge` ("Add PayPal"). The one builds on what the other takes away. Agree on an order: land the change that will rename `charge` first, and make the other depend on it and build on the result.','f-dcdc9056ec',NULL,'{}','2027-01-02T13:14:11.162Z',NULL);
INSERT INTO "messages" VALUES('m-10',10,'stripe','accord','stripe','notice','`paypal` judged i-4 against your i-3: conflicts, waiting. "It goes first"',NULL,NULL,'{}','2027-01-02T13:14:11.287Z',NULL);
INSERT INTO "messages" VALUES('m-11',11,'stripe','paypal','stripe','message','Tell me when it has landed',NULL,NULL,'{}','2027-01-02T13:14:11.340Z',NULL);
INSERT INTO "messages" VALUES('m-12',12,'agent-5','accord','agent-5','landed','cs-3 landed on `feature/translate` as ebfc50f58a.',NULL,'cs-3','{}','2027-01-02T13:14:11.963Z',NULL);
CREATE TABLE "observations" (
    side TEXT NOT NULL,
    agent_id TEXT NOT NULL,
    worktree TEXT,
    version TEXT NOT NULL,
    touches JSON NOT NULL,
    machine TEXT NOT NULL,
    PRIMARY KEY (machine, side)
);
INSERT INTO "observations" VALUES('agent/task-2','bob','/srv/home/.local/share/accord/shop-cebbfc4c/2','f16cfb327e31cbcc74b0773ec1663c146214eb44 5c87f621a940eaab8d6d6472d7baf7163f2135e1 bob /srv/home/.local/share/accord/shop-cebbfc4c/2','[["file","bad.txt","add","bad.txt",1]]','');
INSERT INTO "observations" VALUES('paypal','paypal','/srv/paypal','04275b276313934f45dc396ced79fc0694af1fe5 0c2795568eee2a3846e0df0b1b41bb19a0301791 paypal /srv/paypal','[["file","paypal.py","add","paypal.py",1],["symbol","charge","extend","paypal.py",1]]','');
INSERT INTO "observations" VALUES('stripe','stripe','/srv/stripe','04275b276313934f45dc396ced79fc0694af1fe5 4e7d1acd434fc573d310b0e2cac4b6551def3533 stripe /srv/stripe','[["file","billing.py","modify","billing.py",1],["symbol","charge","rename","billing.py",1],["symbol","charge_card","add","billing.py",1]]','');
CREATE TABLE paused_queues (target TEXT PRIMARY KEY);
INSERT INTO "paused_queues" VALUES('main');
CREATE TABLE posts (
    id BIGINT PRIMARY KEY,
    discussion_id BIGINT NOT NULL REFERENCES discussions,
    agent_id TEXT NOT NULL REFERENCES agents,
    position TEXT NOT NULL,
    created_at TEXT NOT NULL
);
INSERT INTO "posts" VALUES(1,1,'bob','Cents','2027-01-02T13:14:09.651Z');
CREATE TABLE projects (
    id BIGINT PRIMARY KEY,
    goal TEXT NOT NULL,
    constraints TEXT NOT NULL,
    require_review BOOLEAN NOT NULL,
    last_plan JSON,
    created_at TEXT NOT NULL
, target TEXT);
INSERT INTO "projects" VALUES(1,'Ship the shop ☃','No new dependency',1,'{"digest":"c4e8504dea1796b3c2e82176d84b522683f55e128bb5054bf1696140fb1b3fd7","first":4}','2027-01-02T13:14:09.044Z',NULL);
INSERT INTO "projects" VALUES(2,'Translate','',0,'{"digest":"6cd7bac3660301c08612b9b057b993239c61b271d1966fed6b95d8c1a9455771","first":5}','2027-01-02T13:14:11.516Z','feature/translate');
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
INSERT INTO "queue_entries" VALUES(1,'cs-1','i-1','agent/task-3','main',2,'landed',0,NULL,'[]',NULL,'2027-01-02T13:14:10.275Z','2027-01-02T13:14:10.425Z');
INSERT INTO "queue_entries" VALUES(2,'cs-2','i-2','agent/task-2','main',2,'returned',0,NULL,'[]','{"code":"CHECK_FAILED","reason":"Merged onto `main`, check `test` failed with exit status 1.","hints":["Rebase `agent/task-2` onto `main`, make the check pass, commit, and land it again."],"findings":[],"files":["bad.txt"],"hunks":[],"other_changes":["04275b2763 by `ada`: Write the notes"],"check":{"id":"213e716afb79fb5dc9b6fdf54ce46b08","name":"test","fingerprint":"d6f3a08f33a8ed0301c5ec4f78fb86ad4ade79e8","passed":false,"exit_code":1,"stdout":"Tested\n","stderr":"","duration_ms":3,"runs":2}}','2027-01-02T13:14:10.718Z','2027-01-02T13:14:10.887Z');
INSERT INTO "queue_entries" VALUES(3,'cs-3','i-5','agent/task-5','feature/translate',2,'landed',0,NULL,'[]',NULL,'2027-01-02T13:14:11.718Z','2027-01-02T13:14:11.963Z');
CREATE TABLE queue_leases (
    target TEXT PRIMARY KEY,
    holder TEXT NOT NULL,
    machine TEXT NOT NULL,
    expires_at TEXT NOT NULL
);
CREATE TABLE reviews (
    id BIGINT PRIMARY KEY,
    submission_id BIGINT NOT NULL UNIQUE REFERENCES submissions,
    task_id BIGINT NOT NULL REFERENCES tasks,
    reviewer TEXT NOT NULL,
    verdict TEXT NOT NULL,
    comments TEXT NOT NULL,
    created_at TEXT NOT NULL
);
INSERT INTO "reviews" VALUES(1,1,3,'bob','approve','','2027-01-02T13:14:10.275Z');
INSERT INTO "reviews" VALUES(2,2,2,'ada','approve','','2027-01-02T13:14:10.718Z');
CREATE TABLE schema_version (version INTEGER NOT NULL);
INSERT INTO "schema_version" VALUES(7);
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
INSERT INTO "sessions" VALUES(1,2,'Translate','COMPLETE','feature/translate','main','04275b276313934f45dc396ced79fc0694af1fe5','{"programs":[{"client":"agent","command":"echo Bonjour > README.fr"}],"max_agents":null,"timeout":null,"validate":null,"is_local":true}',NULL,'{"commit":"ebfc50f58a6bf7e7c4189a2abdee752dc5ec63dc","merged_with":null,"collisions":[],"evidence":[{"id":"7b351b5701e9f00044984e26efa88f7d","name":"test","fingerprint":"54ca6a52742cdedc26a6b39e3ec3890af24d0df6","passed":true,"exit_code":0,"stdout":"Tested\n","stderr":"","duration_ms":6,"runs":1}]}',0,NULL,'[]','2027-01-02T13:14:11.516Z');
CREATE TABLE shared_checks (name TEXT PRIMARY KEY, definition JSON NOT NULL);
CREATE TABLE sides (
    name TEXT PRIMARY KEY,
    machine TEXT NOT NULL,
    own_name TEXT NOT NULL,
    offer JSON,
    seen_at TEXT NOT NULL,
    UNIQUE (machine, own_name)
);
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
INSERT INTO "submissions" VALUES(1,1,3,'ada','Write the notes','','approved',0,'cs-1','{"commit":"84f65c5785576691d26e2da9d930ae7e0b7e5186","base":"f16cfb327e31cbcc74b0773ec1663c146214eb44","branch":"agent/task-3","files":["notes.txt"],"deleted":[],"outside_scopes":["notes.txt"],"checks":[{"name":"test","passed":true,"output":"Tested"}],"diff":"diff --git a/notes.txt b/notes.txt\nnew file mode 100644\nindex 0000000..e38d7f6\n--- /dev/null\n+++ b/notes.txt\n@@ -0,0 +1 @@\n+Notes\n","diff_is_cut":false}','2027-01-02T13:14:10.194Z');
INSERT INTO "submissions" VALUES(2,1,2,'bob','Break the build','','approved',0,'cs-2','{"commit":"5c87f621a940eaab8d6d6472d7baf7163f2135e1","base":"f16cfb327e31cbcc74b0773ec1663c146214eb44","branch":"agent/task-2","files":["bad.txt"],"deleted":[],"outside_scopes":[],"checks":[{"name":"test","passed":false,"output":"Tested"}],"diff":"diff --git a/bad.txt b/bad.txt\nnew file mode 100644\nindex 0000000..6258a58\n--- /dev/null\n+++ b/bad.txt\n@@ -0,0 +1 @@\n+Bad\n","diff_is_cut":false}','2027-01-02T13:14:10.629Z');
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
INSERT INTO "tasks" VALUES(1,1,'Write the notes','','any',2,'open','[]','[{"kind":"file","key":"notes.txt","operation":"modify"}]',0,0,NULL,NULL,NULL,NULL,0,'','[]',NULL,NULL,NULL,'2027-01-02T13:14:09.130Z','2027-01-02T13:14:09.130Z');
INSERT INTO "tasks" VALUES(2,1,'Break the build','','any',2,'in_progress','[]','[]',0,0,'bob','2027-01-02T13:14:09.884Z',NULL,'task-2',0,'Break the build','["bad.txt"]','i-2','task-2',NULL,'2027-01-02T13:14:09.205Z','2027-01-02T13:14:11.516Z');
INSERT INTO "tasks" VALUES(3,1,'Rename charge','','any',2,'done','[]','[{"kind":"symbol","key":"charge","operation":"rename"}]',0,1,'ada','2027-01-02T13:14:09.769Z',NULL,NULL,0,'Write the notes','["notes.txt"]','i-1','task-3',NULL,'2027-01-02T13:14:09.278Z','2027-01-02T13:14:10.439Z');
INSERT INTO "tasks" VALUES(4,1,'Announce it','','any',2,'open','[3]','[]',0,0,NULL,NULL,NULL,NULL,0,'','[]',NULL,NULL,NULL,'2027-01-02T13:14:09.355Z','2027-01-02T13:14:09.355Z');
INSERT INTO "tasks" VALUES(5,2,'Into French','','any',2,'done','[]','[]',0,0,'agent-5','2027-01-02T13:14:11.522Z',NULL,NULL,0,'Into French','["README.fr"]','i-5','task-5',NULL,'2027-01-02T13:14:11.516Z','2027-01-02T13:14:12.029Z');
CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    agent TEXT,
    label TEXT NOT NULL,
    created_at TEXT NOT NULL,
    revoked_at TEXT
);
INSERT INTO "tokens" VALUES('t-1','961f11bd388220fc6e4551d0e0802a863cb5515bfeecba829bacf532100dbc81','ada','','2027-01-02T13:14:12.329Z',NULL);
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
INSERT INTO "turns" VALUES(1,1,5,'agent-5','work','{"client":"agent","command":"echo Bonjour > README.fr"}','finished','{}',NULL,'2027-01-02T13:14:11.598Z',NULL,'2027-01-02T13:14:11.522Z','2027-01-02T13:14:11.595Z');
CREATE TABLE wishes (host TEXT PRIMARY KEY, goal TEXT NOT NULL, is_question BOOLEAN NOT NULL);
CREATE TABLE workers (id TEXT PRIMARY KEY, expires_at TEXT NOT NULL);
CREATE TABLE "workspaces" (
    path TEXT PRIMARY KEY,
    repository TEXT NOT NULL,
    first_port INTEGER NOT NULL,
    name TEXT,
    tenancy JSON,
    since TEXT NOT NULL,
    machine TEXT NOT NULL,
    UNIQUE (repository, name),
    UNIQUE (machine, first_port)
);
INSERT INTO "workspaces" VALUES('/srv/home/.local/share/accord/shop-cebbfc4c/1','/srv/shop/.git',30430,'task-3','{"name":"task-3","branch":"agent/task-3","target":"main","base":"f16cfb327e31cbcc74b0773ec1663c146214eb44","agent":"ada"}','2027-01-02T13:14:09.800Z','');
INSERT INTO "workspaces" VALUES('/srv/home/.local/share/accord/shop-cebbfc4c/2','/srv/shop/.git',28880,'task-2','{"name":"task-2","branch":"agent/task-2","target":"main","base":"f16cfb327e31cbcc74b0773ec1663c146214eb44","agent":"bob"}','2027-01-02T13:14:10.429Z','');
INSERT INTO "workspaces" VALUES('/srv/home/.local/share/accord/shop-cebbfc4c/3','/srv/shop/.git',20520,NULL,NULL,'2027-01-02T13:14:12.143Z','');
CREATE INDEX events_by_subject ON events (subject, seq);
CREATE INDEX agents_by_worktree ON agents (worktree);
CREATE INDEX intents_by_worktree ON intents (worktree);
CREATE INDEX unfinished_intents ON intents (agent_id) WHERE status NOT IN ('COMMITTED', 'DISCARDED');
CREATE INDEX leases_by_agent ON leases (agent_id);
CREATE INDEX leases_by_expiry ON leases (expires_at);
CREATE INDEX claims_by_intent ON claims (intent_id);
CREATE INDEX findings_by_status ON findings (status);
CREATE INDEX messages_by_recipient ON messages (recipient, seq);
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
CREATE INDEX workspaces_by_name ON workspaces (name);
CREATE INDEX unfinished_intents_in_order ON intents (seq) WHERE status NOT IN ('COMMITTED', 'DISCARDED');
CREATE INDEX intents_by_status ON intents (status, seq);
CREATE INDEX current_changesets ON changesets (agent_id, created_at)
    WHERE status IN ('PROVISIONAL', 'VALIDATED', 'ACCEPTED');
CREATE INDEX queued_changesets ON changesets (worktree) WHERE queued;
CREATE INDEX tasks_by_project ON tasks (project_id, id);
CREATE INDEX tasks_by_workspace ON tasks (workspace_name);
CREATE INDEX unfinished_tasks ON tasks (project_id, id) WHERE status NOT IN ('done', 'cancelled');
CREATE INDEX unread_messages ON messages (recipient, seq) WHERE read_at IS NULL;
CREATE INDEX letters_of_return ON messages (to_agent_id, seq) WHERE kind = 'returned';
CREATE INDEX queue_entries_by_target ON queue_entries (target, id);
CREATE INDEX findings_by_gravity ON findings (status, severity, origin, id);
CREATE INDEX context_by_key ON context_entries (project_id, key, id);
CREATE INDEX evidence_by_tree ON evidence (fingerprint);
CREATE INDEX submissions_of_all_projects ON submissions (status, id);
CREATE INDEX held_tasks ON tasks (id) WHERE status IN ('claimed', 'in_progress', 'in_review', 'landing');
CREATE INDEX finished_tasks ON tasks (project_id, updated_at, id) WHERE status IN ('done', 'cancelled');
CREATE INDEX settlements ON events (seq) WHERE kind IN ('finding.resolved', 'finding.overridden', 'finding.dismissed');
CREATE INDEX messages_by_finding ON messages (conflict_id) WHERE conflict_id IS NOT NULL;
COMMIT;
