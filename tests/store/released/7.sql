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
INSERT INTO "agents" VALUES('ada','ada','ada','implementer','small','["python"]','/srv/home/.local/share/accord/shop-cebbfc4c/1','2027-01-02T14:34:49.871Z','2027-01-02T14:34:51.804Z');
INSERT INTO "agents" VALUES('operator','operator','operator',NULL,NULL,'[]',NULL,'2027-01-02T14:34:50.376Z','2027-01-02T14:34:50.560Z');
INSERT INTO "agents" VALUES('bob','bob','bob',NULL,NULL,'[]','/srv/home/.local/share/accord/shop-cebbfc4c/2','2027-01-02T14:34:50.676Z','2027-01-02T14:34:51.712Z');
INSERT INTO "agents" VALUES('stripe','stripe','stripe',NULL,NULL,'[]',NULL,'2027-01-02T14:34:52.225Z','2027-01-02T14:34:52.225Z');
INSERT INTO "agents" VALUES('paypal','paypal','paypal',NULL,NULL,'[]',NULL,'2027-01-02T14:34:52.290Z','2027-01-02T14:34:52.507Z');
INSERT INTO "agents" VALUES('agent-5','agent-5','agent-5',NULL,NULL,'[]',NULL,'2027-01-02T14:34:52.651Z','2027-01-02T14:34:52.809Z');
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
INSERT INTO "assessments" VALUES('a-1','paypal','i-4','i-3','conflicts','waiting','It goes first','2027-01-02T14:34:52.438Z');
CREATE TABLE chain_head (seq BIGINT NOT NULL, hash TEXT NOT NULL);
INSERT INTO "chain_head" VALUES(96,'2dca34b5d42fbfc3746025ee2af81f434b44df5dd3fa66bcc2b1664fecec494c');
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
INSERT INTO "changesets" VALUES('cs-1','i-1',1,'ada','small','Write the notes','COMMITTED','cdc6bf55597f553d40cac22020b74172bdb1ee02','234d943e6a2a934264069d16a7925ffed0d726c4','95c959fb02b3571b5a9dc7af0aa1ac24255c2bf2','main','agent/task-3','/srv/home/.local/share/accord/shop-cebbfc4c/1','cdc6bf55597f553d40cac22020b74172bdb1ee02','[]','["notes.txt"]','[]','[]','[]','[]','[]','{}','0b0be3b678f6b218341b76c5ac8eeec28cc1fd48',0,'VERIFIED','1ccf4cffc79670418f0d9682ae730139a3513241','2027-01-02T14:34:51.231Z');
INSERT INTO "changesets" VALUES('cs-2','i-2',1,'bob',NULL,'Break the build','PROVISIONAL','5b2e5dd3dbe08c33979a0cde44f6746901ae0b95','9962d196b3515cf8816d330954ed4ddcf954a560','95c959fb02b3571b5a9dc7af0aa1ac24255c2bf2','main','agent/task-2','/srv/home/.local/share/accord/shop-cebbfc4c/2','5b2e5dd3dbe08c33979a0cde44f6746901ae0b95','[]','["bad.txt"]','[]','[]','[]','[]','[]','{}','7aa0720a16fc41707fb5c9af9781172c057a6000',0,NULL,NULL,'2027-01-02T14:34:51.682Z');
INSERT INTO "changesets" VALUES('cs-3','i-5',1,'agent-5',NULL,'Into French','COMMITTED','54ca6a52742cdedc26a6b39e3ec3890af24d0df6','56ef0128cdc34161aab1a16d3b2546b79fc9d5f9','1ccf4cffc79670418f0d9682ae730139a3513241','feature/translate','agent/task-5','/srv/home/.local/share/accord/shop-cebbfc4c/3','54ca6a52742cdedc26a6b39e3ec3890af24d0df6','[]','["README.fr"]','[]','[]','[]','[]','[]','{}',NULL,0,'VERIFIED','1e963040710220fe8bd6ae4744ce50458ac77a53','2027-01-02T14:34:52.800Z');
CREATE TABLE check_jobs (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    revision TEXT NOT NULL,
    orders JSON,
    only_on TEXT,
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
, private TEXT);
INSERT INTO "check_runs" VALUES(1,1,'check test',0,1,0.003,'Tested
','',NULL);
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
short lines','2027-01-02T14:34:50.498Z');
INSERT INTO "context_entries" VALUES(2,1,'style','Very short lines','[]','operator',1,'style
very short lines','2027-01-02T14:34:50.560Z');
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
INSERT INTO "decisions" VALUES(1,1,'Use tabs','','operator',2,'2027-01-02T14:34:50.376Z');
INSERT INTO "decisions" VALUES(2,1,'Use spaces','','operator',NULL,'2027-01-02T14:34:50.437Z');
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
INSERT INTO "discussions" VALUES(1,1,'Cents or dollars?','open','ada',NULL,'',NULL,'2027-01-02T14:34:50.619Z',NULL);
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
INSERT INTO "events" VALUES(1,'2027-01-02T14:34:49.780Z','check.set','operator','test','{"check":{"run":["sh","-c","echo Tested; test ! -e bad.txt"],"timeout":1800,"paths":[]}}','','ff8b4d0962dc9cdf99de20b9b1fc3820f933f85a0086744b59874d6774fc82b6');
INSERT INTO "events" VALUES(2,'2027-01-02T14:34:49.871Z','agent.appeared','ada','ada','{}','ff8b4d0962dc9cdf99de20b9b1fc3820f933f85a0086744b59874d6774fc82b6','5a81631a821d2758df4a7d11db538c2e4f70d2c10e97fdf3908ace69ab6df0be');
INSERT INTO "events" VALUES(3,'2027-01-02T14:34:49.871Z','agent.registered','ada','ada','{"role":"implementer","model":"small","capabilities":["python"],"worktree":"/srv/shop"}','5a81631a821d2758df4a7d11db538c2e4f70d2c10e97fdf3908ace69ab6df0be','981f44821e72c38b768a0cfa0e45566715ee5d10de02efc7cbe85e21865a44ae');
INSERT INTO "events" VALUES(4,'2027-01-02T14:34:49.944Z','project.created','operator','project-1','{"goal":"Ship the shop ☃"}','981f44821e72c38b768a0cfa0e45566715ee5d10de02efc7cbe85e21865a44ae','88401de774c41bccff7c2ce4ec73b849188ab34bb60c0f9ddb38b717dce52423');
INSERT INTO "events" VALUES(5,'2027-01-02T14:34:50.037Z','task.created','operator','task-1','{"title":"Write the notes"}','88401de774c41bccff7c2ce4ec73b849188ab34bb60c0f9ddb38b717dce52423','a17d9fdcffe667be65796a1ba2ccd2018f1898187ceae649f854e4eb947baf01');
INSERT INTO "events" VALUES(6,'2027-01-02T14:34:50.128Z','task.created','operator','task-2','{"title":"Break the build"}','a17d9fdcffe667be65796a1ba2ccd2018f1898187ceae649f854e4eb947baf01','9c71293e0f41e0a3512b8159a2b514a76ec5e944f3b12e15a7e82f5554d4ca12');
INSERT INTO "events" VALUES(7,'2027-01-02T14:34:50.220Z','task.created','operator','task-3','{"title":"Rename charge"}','9c71293e0f41e0a3512b8159a2b514a76ec5e944f3b12e15a7e82f5554d4ca12','464c90a5cb1edeefd42f2cf743eb521fa96a8dc2f0e39d19fba88c8227379d37');
INSERT INTO "events" VALUES(8,'2027-01-02T14:34:50.312Z','task.created','operator','task-4','{"title":"Announce it"}','464c90a5cb1edeefd42f2cf743eb521fa96a8dc2f0e39d19fba88c8227379d37','a4f36b4fb761e0991a3ccf48288486e0fbcee96736aaccefc86b4cd7dc0fc75f');
INSERT INTO "events" VALUES(9,'2027-01-02T14:34:50.376Z','agent.appeared','operator','operator','{}','a4f36b4fb761e0991a3ccf48288486e0fbcee96736aaccefc86b4cd7dc0fc75f','f7514cd113faadd82bedc4b83748c6b5850773447e120e302f190076390c5c9d');
INSERT INTO "events" VALUES(10,'2027-01-02T14:34:50.376Z','decision.recorded','operator','project-1','{"decision":1,"text":"Use tabs"}','f7514cd113faadd82bedc4b83748c6b5850773447e120e302f190076390c5c9d','719af3ebb41ec4009d4ba8cc3d85e20802be2031ab7d78737972a2e60a897c5a');
INSERT INTO "events" VALUES(11,'2027-01-02T14:34:50.437Z','decision.recorded','operator','project-1','{"decision":2,"text":"Use spaces"}','719af3ebb41ec4009d4ba8cc3d85e20802be2031ab7d78737972a2e60a897c5a','ccbfdf91a87313af49e39fe226f9db8682463e0a41c076ce2c7930e170cc537a');
INSERT INTO "events" VALUES(12,'2027-01-02T14:34:50.498Z','context.saved','operator','project-1','{"key":"style","entry":1}','ccbfdf91a87313af49e39fe226f9db8682463e0a41c076ce2c7930e170cc537a','8276e6403449eb3c1322244132717300cd8e102fb187635cfce37f85a40a5d65');
INSERT INTO "events" VALUES(13,'2027-01-02T14:34:50.560Z','context.saved','operator','project-1','{"key":"style","entry":2}','8276e6403449eb3c1322244132717300cd8e102fb187635cfce37f85a40a5d65','97d073edcfa00f81838f507f0562f49dd243ce80ae2b0a50efbf445e041df9cd');
INSERT INTO "events" VALUES(14,'2027-01-02T14:34:50.619Z','discussion.opened','ada','discussion-1','{"topic":"Cents or dollars?"}','97d073edcfa00f81838f507f0562f49dd243ce80ae2b0a50efbf445e041df9cd','495b62c3bb5d287193e98df51cb80e7f5bcc977fe5203ef984c622069a840186');
INSERT INTO "events" VALUES(15,'2027-01-02T14:34:50.676Z','agent.appeared','bob','bob','{}','495b62c3bb5d287193e98df51cb80e7f5bcc977fe5203ef984c622069a840186','ae5836c81abda5be6a287c6c2fee5fb1035faafd416f3656ea4f1f8c98148599');
INSERT INTO "events" VALUES(16,'2027-01-02T14:34:50.676Z','discussion.posted','bob','discussion-1','{"post":1}','ae5836c81abda5be6a287c6c2fee5fb1035faafd416f3656ea4f1f8c98148599','e01e598bb3eb37da6f72af2d07e5295e7f0454345d3d7978fc4e03818cf7381b');
INSERT INTO "events" VALUES(17,'2027-01-02T14:34:50.781Z','task.claimed','ada','task-3','{"holder":"ada"}','e01e598bb3eb37da6f72af2d07e5295e7f0454345d3d7978fc4e03818cf7381b','bcfbae6a69c7ba6e9e693fecf11abc3f77e72efba5ded6734acb9d0c85b2fca0');
INSERT INTO "events" VALUES(18,'2027-01-02T14:34:50.781Z','intent.published','ada','i-1','{"summary":"Rename charge","scopes":[{"kind":"symbol","key":"charge","operation":"rename"}]}','bcfbae6a69c7ba6e9e693fecf11abc3f77e72efba5ded6734acb9d0c85b2fca0','12c5bd7febd317bcdb7304a1c54e86f43751ac9d5262d1aa121e3b21931bf14a');
INSERT INTO "events" VALUES(19,'2027-01-02T14:34:50.794Z','workspace.added','operator','/srv/home/.local/share/accord/shop-cebbfc4c/1','{"first_port":30430}','12c5bd7febd317bcdb7304a1c54e86f43751ac9d5262d1aa121e3b21931bf14a','df28f9ad0774a192db24c033590ff6fd120228aa7d91e11da6d30e0a3607adc8');
INSERT INTO "events" VALUES(20,'2027-01-02T14:34:50.808Z','workspace.assigned','operator','task-3','{"path":"/srv/home/.local/share/accord/shop-cebbfc4c/1","branch":"agent/task-3"}','df28f9ad0774a192db24c033590ff6fd120228aa7d91e11da6d30e0a3607adc8','8eaa81d9d17adfffcc2184f7a9d6520a1a8c53423b44463ee688e5a1ff414980');
INSERT INTO "events" VALUES(21,'2027-01-02T14:34:50.816Z','intent.in_progress','ada','i-1','{}','8eaa81d9d17adfffcc2184f7a9d6520a1a8c53423b44463ee688e5a1ff414980','3737c3dfa4e092d27938047736ad9b3eb42a084eb7f61aef9f817000dc34ccaf');
INSERT INTO "events" VALUES(22,'2027-01-02T14:34:50.907Z','task.claimed','bob','task-2','{"holder":"bob"}','3737c3dfa4e092d27938047736ad9b3eb42a084eb7f61aef9f817000dc34ccaf','4f30890d40d0d85583213e40a1a14c73bcf270be048534d7db2829be17a2133a');
INSERT INTO "events" VALUES(23,'2027-01-02T14:34:50.907Z','intent.published','bob','i-2','{"summary":"Break the build","scopes":[]}','4f30890d40d0d85583213e40a1a14c73bcf270be048534d7db2829be17a2133a','392f51266daaded16ca2fe3efa92865cad594cb546c14a006da0caf348c89992');
INSERT INTO "events" VALUES(24,'2027-01-02T14:34:51.038Z','check.passed','accord','a393816558d69b196e5558524e902f60a0cfb328','{"check":"test","exit_code":0,"duration_ms":3}','392f51266daaded16ca2fe3efa92865cad594cb546c14a006da0caf348c89992','7abfd4e08cfd51c51a3ed4d6cb28f91f8a20a9b2fd3a97a5986c45bbe560a8f9');
INSERT INTO "events" VALUES(25,'2027-01-02T14:34:51.039Z','task.checked','','task-1','{"command":"check test","exit_code":0}','7abfd4e08cfd51c51a3ed4d6cb28f91f8a20a9b2fd3a97a5986c45bbe560a8f9','0dedf84750db631cd470f9d5dd27e6f50a50aa5ffc147fc158131ec9097180ee');
INSERT INTO "events" VALUES(26,'2027-01-02T14:34:51.231Z','changeset.published','ada','cs-1','{"intent":"i-1","commit":"234d943e6a2a934264069d16a7925ffed0d726c4","model":"small"}','0dedf84750db631cd470f9d5dd27e6f50a50aa5ffc147fc158131ec9097180ee','1b7a4c33445cd914a734d9ce9c4bccd3b8a173aaf87da65426238445a989e388');
INSERT INTO "events" VALUES(27,'2027-01-02T14:34:51.231Z','intent.provisional','ada','i-1','{}','1b7a4c33445cd914a734d9ce9c4bccd3b8a173aaf87da65426238445a989e388','8dfe2e457d7b682ade76ac8e04aa304fdc18c177a6c91843d1d608a830567d21');
INSERT INTO "events" VALUES(28,'2027-01-02T14:34:51.255Z','check.passed','accord','cdc6bf55597f553d40cac22020b74172bdb1ee02','{"check":"test","exit_code":0,"duration_ms":3}','8dfe2e457d7b682ade76ac8e04aa304fdc18c177a6c91843d1d608a830567d21','61cc9a25e6d010f3aeb682be31935b33dee28e00a6f7a69edfad1f104df9d37c');
INSERT INTO "events" VALUES(29,'2027-01-02T14:34:51.259Z','task.in_review','ada','task-3','{"holder":"ada"}','61cc9a25e6d010f3aeb682be31935b33dee28e00a6f7a69edfad1f104df9d37c','65628cd7079fe49c67474067a0277c702009cdb7da15e50b9ddf4fe0cd3e533b');
INSERT INTO "events" VALUES(30,'2027-01-02T14:34:51.350Z','review.posted','bob','task-3','{"submission":1,"verdict":"approve"}','65628cd7079fe49c67474067a0277c702009cdb7da15e50b9ddf4fe0cd3e533b','baafe733a9a26c30458971e54e7894c741082e72c65a0ab9ffdd67065e6df057');
INSERT INTO "events" VALUES(31,'2027-01-02T14:34:51.350Z','changeset.approved','bob','cs-1','{"diff":"0b0be3b678f6b218341b76c5ac8eeec28cc1fd48","reason":""}','baafe733a9a26c30458971e54e7894c741082e72c65a0ab9ffdd67065e6df057','ec1238c9c41010353b04db6e69dc2897ce8426045d76dfd37f21a6f0f78873f3');
INSERT INTO "events" VALUES(32,'2027-01-02T14:34:51.350Z','queue.added','ada','cs-1','{"priority":2,"unverified":null}','ec1238c9c41010353b04db6e69dc2897ce8426045d76dfd37f21a6f0f78873f3','2509c7e5db258107814dc8d433022ea41a34ee61eccbd1284f545a31aeb199f3');
INSERT INTO "events" VALUES(33,'2027-01-02T14:34:51.350Z','task.landing','ada','task-3','{"holder":"ada"}','2509c7e5db258107814dc8d433022ea41a34ee61eccbd1284f545a31aeb199f3','e4924ad8b380772024e16ade528cad6b9c8d1b74bbe8cab375a6eb444d9eda7e');
INSERT INTO "events" VALUES(34,'2027-01-02T14:34:51.484Z','task.claimed','bob','task-2','{"holder":"bob"}','e4924ad8b380772024e16ade528cad6b9c8d1b74bbe8cab375a6eb444d9eda7e','3ce6654c47e67224dbe4694db94a28ebffdb970c01a35de1c7c6ffcc878490ab');
INSERT INTO "events" VALUES(35,'2027-01-02T14:34:51.493Z','queue.batch','accord','main','{"changesets":["cs-1"],"tip":"1ccf4cffc79670418f0d9682ae730139a3513241"}','3ce6654c47e67224dbe4694db94a28ebffdb970c01a35de1c7c6ffcc878490ab','0e35516f98f9b0eaf32480ba4656bc0fe822787daadfbdf2abd60ab00f11413e');
INSERT INTO "events" VALUES(36,'2027-01-02T14:34:51.500Z','workspace.added','operator','/srv/home/.local/share/accord/shop-cebbfc4c/2','{"first_port":28880}','0e35516f98f9b0eaf32480ba4656bc0fe822787daadfbdf2abd60ab00f11413e','3ed1ee90bbf5a1144c5882d11772461a2f100bc97da711c76d2182c3215cddf9');
INSERT INTO "events" VALUES(37,'2027-01-02T14:34:51.504Z','queue.landed','accord','cs-1','{"notes":[]}','3ed1ee90bbf5a1144c5882d11772461a2f100bc97da711c76d2182c3215cddf9','be3e497ab3257c58188e669621c0bea7326b5a33890766a5355177fb97729da7');
INSERT INTO "events" VALUES(38,'2027-01-02T14:34:51.504Z','changeset.committed','accord','cs-1','{"verification":"VERIFIED","landed_commit":"1ccf4cffc79670418f0d9682ae730139a3513241","tested_commit":"1ccf4cffc79670418f0d9682ae730139a3513241"}','be3e497ab3257c58188e669621c0bea7326b5a33890766a5355177fb97729da7','ebe7bb482541c4fc84186fc5eae848499c37ae0079b4e675faeacdaf1b079ba5');
INSERT INTO "events" VALUES(39,'2027-01-02T14:34:51.504Z','intent.committed','accord','i-1','{}','ebe7bb482541c4fc84186fc5eae848499c37ae0079b4e675faeacdaf1b079ba5','cfd73e2df8b25e39f4f5de006c321e83d6497a68e5e13f960760475a2ef6283b');
INSERT INTO "events" VALUES(40,'2027-01-02T14:34:51.516Z','workspace.assigned','operator','task-2','{"path":"/srv/home/.local/share/accord/shop-cebbfc4c/2","branch":"agent/task-2"}','cfd73e2df8b25e39f4f5de006c321e83d6497a68e5e13f960760475a2ef6283b','dd87676b1ea1dafec948ff6689f4a21ff96b69fea17883019076fbb9818f3009');
INSERT INTO "events" VALUES(41,'2027-01-02T14:34:51.524Z','task.done','accord','task-3','{"holder":"ada"}','dd87676b1ea1dafec948ff6689f4a21ff96b69fea17883019076fbb9818f3009','75acb3125cd3118a943ed5b1b3f433d054a1654c67ca462f70bbcd97d195f61a');
INSERT INTO "events" VALUES(42,'2027-01-02T14:34:51.526Z','intent.in_progress','bob','i-2','{}','75acb3125cd3118a943ed5b1b3f433d054a1654c67ca462f70bbcd97d195f61a','79ee47d8f314a4cf4f2f94a90770ca5796c51999f8917f540559c4ae961ebec9');
INSERT INTO "events" VALUES(43,'2027-01-02T14:34:51.682Z','changeset.published','bob','cs-2','{"intent":"i-2","commit":"9962d196b3515cf8816d330954ed4ddcf954a560","model":null}','79ee47d8f314a4cf4f2f94a90770ca5796c51999f8917f540559c4ae961ebec9','181ff5f7810c373f1f395e952e73db75943319f19eb3846b32ea7e64da34ecff');
INSERT INTO "events" VALUES(44,'2027-01-02T14:34:51.682Z','intent.provisional','bob','i-2','{}','181ff5f7810c373f1f395e952e73db75943319f19eb3846b32ea7e64da34ecff','9a463c2baaa6dd33257b98d06207c108cec742fa52a5c905bfa805f4bb054038');
INSERT INTO "events" VALUES(45,'2027-01-02T14:34:51.707Z','check.failed','accord','5b2e5dd3dbe08c33979a0cde44f6746901ae0b95','{"check":"test","exit_code":1,"duration_ms":3}','9a463c2baaa6dd33257b98d06207c108cec742fa52a5c905bfa805f4bb054038','4b81b6be498a93ec3433e60ef347c920b4c79b9c88c82b78a55780bca6d4f850');
INSERT INTO "events" VALUES(46,'2027-01-02T14:34:51.712Z','task.in_review','bob','task-2','{"holder":"bob"}','4b81b6be498a93ec3433e60ef347c920b4c79b9c88c82b78a55780bca6d4f850','61e9b69ed0e18420f3238cc7025e3fe424b286c171ac66837889eb06b233ee93');
INSERT INTO "events" VALUES(47,'2027-01-02T14:34:51.804Z','review.posted','ada','task-2','{"submission":2,"verdict":"approve"}','61e9b69ed0e18420f3238cc7025e3fe424b286c171ac66837889eb06b233ee93','f1a420b2a9a961beac8f1ecb8ffe2cb12a1e2d2d80f98c15357ad9d8916c39a7');
INSERT INTO "events" VALUES(48,'2027-01-02T14:34:51.804Z','changeset.approved','ada','cs-2','{"diff":"7aa0720a16fc41707fb5c9af9781172c057a6000","reason":""}','f1a420b2a9a961beac8f1ecb8ffe2cb12a1e2d2d80f98c15357ad9d8916c39a7','165c94df08489090bb3d4cf461a3477695ba8379c8c6ab1f4b5e33d9050d0519');
INSERT INTO "events" VALUES(49,'2027-01-02T14:34:51.804Z','queue.added','bob','cs-2','{"priority":2,"unverified":null}','165c94df08489090bb3d4cf461a3477695ba8379c8c6ab1f4b5e33d9050d0519','01b215f28b59abbd2d759ba315f226627b40e1935ddc22b92d2e1c5f3bc314dc');
INSERT INTO "events" VALUES(50,'2027-01-02T14:34:51.804Z','task.landing','bob','task-2','{"holder":"bob"}','01b215f28b59abbd2d759ba315f226627b40e1935ddc22b92d2e1c5f3bc314dc','612b54f5a74d6908bfc3f993ebc91f3fb56b101f4df6aaa761fe1188076c637d');
INSERT INTO "events" VALUES(51,'2027-01-02T14:34:51.902Z','queue.batch','accord','main','{"changesets":["cs-2"],"tip":"ade41282cd64c139156c6ae9a94f3266d8441d62"}','612b54f5a74d6908bfc3f993ebc91f3fb56b101f4df6aaa761fe1188076c637d','95994ed6cdc55edc89d6a956a33a4322a8b610dc3b25e0baea4aa4c3d3600037');
INSERT INTO "events" VALUES(52,'2027-01-02T14:34:51.918Z','check.failed','accord','d6f3a08f33a8ed0301c5ec4f78fb86ad4ade79e8','{"check":"test","exit_code":1,"duration_ms":3}','95994ed6cdc55edc89d6a956a33a4322a8b610dc3b25e0baea4aa4c3d3600037','69d9308519f7a74800d7a661afc3ed951831b354837422610a77d9787af3fb66');
INSERT INTO "events" VALUES(53,'2027-01-02T14:34:51.932Z','check.failed','accord','d6f3a08f33a8ed0301c5ec4f78fb86ad4ade79e8','{"check":"test","exit_code":1,"duration_ms":2}','69d9308519f7a74800d7a661afc3ed951831b354837422610a77d9787af3fb66','a0c78c9e25c469f17c4d8ac46c2617eec583ffe0925da4b2cbb25a51cb391c1c');
INSERT INTO "events" VALUES(54,'2027-01-02T14:34:51.934Z','queue.returned','accord','cs-2','{"reason":"Merged onto `main`, check `test` failed with exit status 1."}','a0c78c9e25c469f17c4d8ac46c2617eec583ffe0925da4b2cbb25a51cb391c1c','ff142d6017b36f7b60c76d69085d5b8adc260eee4ba57dd2ab0d4fd335708fc6');
INSERT INTO "events" VALUES(55,'2027-01-02T14:34:52.159Z','finding.opened','accord','f-db1454612d','{"kind":"broken_reference","severity":"HIGH","scope":{"kind":"symbol","key":"charge","operation":"remove"}}','ff142d6017b36f7b60c76d69085d5b8adc260eee4ba57dd2ab0d4fd335708fc6','cc55494e6e1cc64d1032a8578d1b14bba7d95d8602e038059efec0b0248694fb');
INSERT INTO "events" VALUES(56,'2027-01-02T14:34:52.225Z','agent.appeared','stripe','stripe','{}','cc55494e6e1cc64d1032a8578d1b14bba7d95d8602e038059efec0b0248694fb','e7f548c9a403d8f6eb9567f7d95f447789e17c1719f011c06033500042285ad6');
INSERT INTO "events" VALUES(57,'2027-01-02T14:34:52.225Z','intent.published','stripe','i-3','{"summary":"Rename charge","scopes":[{"kind":"symbol","key":"charge","operation":"rename"}]}','e7f548c9a403d8f6eb9567f7d95f447789e17c1719f011c06033500042285ad6','2f86e62c9b028c2f7ea882f557d718c4661f63f362027ef8019dac9058226516');
INSERT INTO "events" VALUES(58,'2027-01-02T14:34:52.225Z','finding.opened','accord','f-0b766000dc','{"kind":"replace_vs_extend","severity":"MEDIUM","scope":{"kind":"symbol","key":"charge","operation":"rename"}}','2f86e62c9b028c2f7ea882f557d718c4661f63f362027ef8019dac9058226516','efb031a1f67bd53710d1d3e3bce0a3473f3d39366fda4e25e2b613f2fa5d804f');
INSERT INTO "events" VALUES(59,'2027-01-02T14:34:52.290Z','agent.appeared','paypal','paypal','{}','efb031a1f67bd53710d1d3e3bce0a3473f3d39366fda4e25e2b613f2fa5d804f','a0faefeda5ff0b29d59c9334c83c740b05f3d4844cda8678ad95601b2e89429e');
INSERT INTO "events" VALUES(60,'2027-01-02T14:34:52.290Z','intent.published','paypal','i-4','{"summary":"Add PayPal","scopes":[{"kind":"symbol","key":"charge","operation":"extend"}]}','a0faefeda5ff0b29d59c9334c83c740b05f3d4844cda8678ad95601b2e89429e','67f8161454599b23f6937ac963615b1528a50c2d5e0a7f8473c38d04e01f4214');
INSERT INTO "events" VALUES(61,'2027-01-02T14:34:52.290Z','finding.opened','accord','f-dcdc9056ec','{"kind":"replace_vs_extend","severity":"HIGH","scope":{"kind":"symbol","key":"charge","operation":"rename"}}','67f8161454599b23f6937ac963615b1528a50c2d5e0a7f8473c38d04e01f4214','c2a466053875be633a5c6c551c041b45d336118f569362e9611736661c007d1d');
INSERT INTO "events" VALUES(62,'2027-01-02T14:34:52.367Z','work.claimed','paypal','i-4','{"scopes":[{"kind":"symbol","key":"charge","operation":"extend"}],"lease_seconds":3600}','c2a466053875be633a5c6c551c041b45d336118f569362e9611736661c007d1d','efceb29b790c3d6bc92ce7964f8dc0befc3f97479898109a73c2512eb89fda64');
INSERT INTO "events" VALUES(63,'2027-01-02T14:34:52.367Z','intent.claimed','paypal','i-4','{}','efceb29b790c3d6bc92ce7964f8dc0befc3f97479898109a73c2512eb89fda64','e2614cbcf89f3c6d97ba410b8ac06ed839e652771f68efbf9a43711f5a66a1a3');
INSERT INTO "events" VALUES(64,'2027-01-02T14:34:52.438Z','intent.assessed','paypal','i-4','{"assessment":{"id":"a-1","agent_id":"paypal","intent_id":"i-4","related_intent_id":"i-3","verdict":"conflicts","action":"waiting","rationale":"It goes first","created_at":"2027-01-02T14:34:52.438Z"}}','e2614cbcf89f3c6d97ba410b8ac06ed839e652771f68efbf9a43711f5a66a1a3','1382480b6cd0f28de18bdaf7f7587de596da85cae67d2d716fac7d82701c1556');
INSERT INTO "events" VALUES(65,'2027-01-02T14:34:52.507Z','message.sent','paypal','m-11','{"to":"stripe","conflict":null}','1382480b6cd0f28de18bdaf7f7587de596da85cae67d2d716fac7d82701c1556','51e391ea51c85ae6d666acb5ed0fa94154b70799785f5f5751bd50122eeb55ae');
INSERT INTO "events" VALUES(66,'2027-01-02T14:34:52.644Z','project.created','operator','project-2','{"goal":"Translate"}','51e391ea51c85ae6d666acb5ed0fa94154b70799785f5f5751bd50122eeb55ae','18b545f7bdae96cf06d3ed9b5ceb46f7fe286244c9fccf1dc00d1bd4ef744823');
INSERT INTO "events" VALUES(67,'2027-01-02T14:34:52.644Z','session.started','operator','session-1','{"goal":"Translate","branch":"feature/translate"}','18b545f7bdae96cf06d3ed9b5ceb46f7fe286244c9fccf1dc00d1bd4ef744823','6230e1ec189ec108727f6ebde189ba767d02f4a129d4ccf95621128aeecfb49d');
INSERT INTO "events" VALUES(68,'2027-01-02T14:34:52.644Z','task.in_progress','accord','task-2','{"holder":"bob"}','6230e1ec189ec108727f6ebde189ba767d02f4a129d4ccf95621128aeecfb49d','30cf8acf09e43594718edcd95c1287f9d6e62453b91d356283c4065462b0d110');
INSERT INTO "events" VALUES(69,'2027-01-02T14:34:52.644Z','task.created','operator','task-5','{"title":"Into French"}','30cf8acf09e43594718edcd95c1287f9d6e62453b91d356283c4065462b0d110','e918f0d302591c73016398d4091662ac7438132d447de7a9ac7f0b3e67d9fcc4');
INSERT INTO "events" VALUES(70,'2027-01-02T14:34:52.651Z','agent.appeared','agent-5','agent-5','{}','e918f0d302591c73016398d4091662ac7438132d447de7a9ac7f0b3e67d9fcc4','c20695f72bdd75745c4ad2728b50746a7c1e0a65f39f317e449b6f5fa333dd95');
INSERT INTO "events" VALUES(71,'2027-01-02T14:34:52.651Z','task.claimed','agent-5','task-5','{"holder":"agent-5"}','c20695f72bdd75745c4ad2728b50746a7c1e0a65f39f317e449b6f5fa333dd95','2fef8ea9f1b4a75cf9cb6dc0af758067b11d553679a29ae9cf6e448184f2b007');
INSERT INTO "events" VALUES(72,'2027-01-02T14:34:52.651Z','turn.begun','agent-5','session-1','{"purpose":"work","task":5}','2fef8ea9f1b4a75cf9cb6dc0af758067b11d553679a29ae9cf6e448184f2b007','3db87615a35b386ab5d27f29ac3fc4fb45d41d6427a65afc7f65004c25a7e93f');
INSERT INTO "events" VALUES(73,'2027-01-02T14:34:52.652Z','session.working','accord','session-1','{"notes":[]}','3db87615a35b386ab5d27f29ac3fc4fb45d41d6427a65afc7f65004c25a7e93f','3ba223b1591fa4a7c5eb32b8816292da04258f13e35bccf0cc68c53a9400ff42');
INSERT INTO "events" VALUES(74,'2027-01-02T14:34:52.654Z','task.claimed','agent-5','task-5','{"holder":"agent-5"}','3ba223b1591fa4a7c5eb32b8816292da04258f13e35bccf0cc68c53a9400ff42','c52950739217f299edc10a3c6c41ee53c9d6a559c87067b630feb53480828342');
INSERT INTO "events" VALUES(75,'2027-01-02T14:34:52.654Z','intent.published','agent-5','i-5','{"summary":"Into French","scopes":[]}','c52950739217f299edc10a3c6c41ee53c9d6a559c87067b630feb53480828342','311d9ee426de47bf6c97605054eeba88bac3d8758207110afcec7c224f3162b8');
INSERT INTO "events" VALUES(76,'2027-01-02T14:34:52.672Z','workspace.added','operator','/srv/home/.local/share/accord/shop-cebbfc4c/3','{"first_port":20520}','311d9ee426de47bf6c97605054eeba88bac3d8758207110afcec7c224f3162b8','8a3531c1f65d904b7da84f4e2050a80c405aac3eac553ac4b7dc30cde5810dc7');
INSERT INTO "events" VALUES(77,'2027-01-02T14:34:52.691Z','workspace.assigned','operator','task-5','{"path":"/srv/home/.local/share/accord/shop-cebbfc4c/3","branch":"agent/task-5"}','8a3531c1f65d904b7da84f4e2050a80c405aac3eac553ac4b7dc30cde5810dc7','ab180ef8ec02c142256c6c437cc44384393121f1fe607af562f71f01cbaf6b88');
INSERT INTO "events" VALUES(78,'2027-01-02T14:34:52.701Z','intent.in_progress','agent-5','i-5','{}','ab180ef8ec02c142256c6c437cc44384393121f1fe607af562f71f01cbaf6b88','10a26e307a0b007d5f507b24adabbd91168c304323875ff4d03005c11719bd15');
INSERT INTO "events" VALUES(79,'2027-01-02T14:34:52.707Z','turn.finished','agent-5','session-1','{"task":5}','10a26e307a0b007d5f507b24adabbd91168c304323875ff4d03005c11719bd15','4bea622110146e66657790b461639c280abb955ce32adfa1e4bf84135f08bccf');
INSERT INTO "events" VALUES(80,'2027-01-02T14:34:52.800Z','changeset.published','agent-5','cs-3','{"intent":"i-5","commit":"56ef0128cdc34161aab1a16d3b2546b79fc9d5f9","model":null}','4bea622110146e66657790b461639c280abb955ce32adfa1e4bf84135f08bccf','0d054845bae70bf7d8a3b3faf9e46d1868028994572ff9b9ac2ffee1b4cbfb0d');
INSERT INTO "events" VALUES(81,'2027-01-02T14:34:52.800Z','intent.provisional','agent-5','i-5','{}','0d054845bae70bf7d8a3b3faf9e46d1868028994572ff9b9ac2ffee1b4cbfb0d','9a764f331b9542854211c9faf92e25cbf9ec8fea4d58cf9e9bea1070c569250f');
INSERT INTO "events" VALUES(82,'2027-01-02T14:34:52.809Z','queue.added','agent-5','cs-3','{"priority":2,"unverified":null}','9a764f331b9542854211c9faf92e25cbf9ec8fea4d58cf9e9bea1070c569250f','3cdb3d801618c1f54997dffeb4edbb98821aaee5dcda5aa20ed61d8174159552');
INSERT INTO "events" VALUES(83,'2027-01-02T14:34:52.809Z','task.landing','agent-5','task-5','{"holder":"agent-5"}','3cdb3d801618c1f54997dffeb4edbb98821aaee5dcda5aa20ed61d8174159552','a2a2f2752e693795029592f7a67aba7df466f03d66b9a178ec7cdfebbfb62e56');
INSERT INTO "events" VALUES(84,'2027-01-02T14:34:52.816Z','session.merging','accord','session-1','{"notes":[]}','a2a2f2752e693795029592f7a67aba7df466f03d66b9a178ec7cdfebbfb62e56','099fa83472610793b48e6d814f15b070abf8acc318c01e4ed4e5d0db0095ec8c');
INSERT INTO "events" VALUES(85,'2027-01-02T14:34:52.938Z','queue.batch','accord','feature/translate','{"changesets":["cs-3"],"tip":"1e963040710220fe8bd6ae4744ce50458ac77a53"}','099fa83472610793b48e6d814f15b070abf8acc318c01e4ed4e5d0db0095ec8c','1734f5b1fa80ec617385d4353c02859b001df73657767d7da55151cf4ad26cc9');
INSERT INTO "events" VALUES(86,'2027-01-02T14:34:52.956Z','check.passed','accord','54ca6a52742cdedc26a6b39e3ec3890af24d0df6','{"check":"test","exit_code":0,"duration_ms":3}','1734f5b1fa80ec617385d4353c02859b001df73657767d7da55151cf4ad26cc9','5ec3d8fd1a44cdb7bff90805471f3b91ba081e2860b6cc3b711881ebb4ef67cd');
INSERT INTO "events" VALUES(87,'2027-01-02T14:34:52.969Z','queue.landed','accord','cs-3','{"notes":[]}','5ec3d8fd1a44cdb7bff90805471f3b91ba081e2860b6cc3b711881ebb4ef67cd','553a934b40aad7504d4eaee845ca89973d7c517c4f8ea912703b365ba079af44');
INSERT INTO "events" VALUES(88,'2027-01-02T14:34:52.969Z','changeset.committed','accord','cs-3','{"verification":"VERIFIED","landed_commit":"1e963040710220fe8bd6ae4744ce50458ac77a53","tested_commit":"1e963040710220fe8bd6ae4744ce50458ac77a53"}','553a934b40aad7504d4eaee845ca89973d7c517c4f8ea912703b365ba079af44','bd0ae45f85f1cb769fef8c086679de0dbf019e6d057803e3025af6f70af436ee');
INSERT INTO "events" VALUES(89,'2027-01-02T14:34:52.969Z','intent.committed','accord','i-5','{}','bd0ae45f85f1cb769fef8c086679de0dbf019e6d057803e3025af6f70af436ee','363edbb938af410a87c2e6edcca1cd4d0a43ea06fe5587c0566e35ede88c158c');
INSERT INTO "events" VALUES(90,'2027-01-02T14:34:53.018Z','task.done','accord','task-5','{"holder":"agent-5"}','363edbb938af410a87c2e6edcca1cd4d0a43ea06fe5587c0566e35ede88c158c','04c48d95166779e45a7c3780bd0dbcc07bb929f1763e740dd3edb0c79d924e5b');
INSERT INTO "events" VALUES(91,'2027-01-02T14:34:53.096Z','workspace.released','operator','task-5','{"path":"/srv/home/.local/share/accord/shop-cebbfc4c/3"}','04c48d95166779e45a7c3780bd0dbcc07bb929f1763e740dd3edb0c79d924e5b','bb8d20718e435572ef11abb140839e6980b5bfe5676f515af78b038718401f4d');
INSERT INTO "events" VALUES(92,'2027-01-02T14:34:53.122Z','session.validating','accord','session-1','{"notes":[]}','bb8d20718e435572ef11abb140839e6980b5bfe5676f515af78b038718401f4d','fca87eaa31b4db78dc7e3297856ab4662811a44a0752f747d9b9b86e3ac10fec');
INSERT INTO "events" VALUES(93,'2027-01-02T14:34:53.126Z','session.ready','accord','session-1','{"notes":[]}','fca87eaa31b4db78dc7e3297856ab4662811a44a0752f747d9b9b86e3ac10fec','2202c792330a61f7e569860e5aa2289b3ba75fdb235e9169c12b127a3de54821');
INSERT INTO "events" VALUES(94,'2027-01-02T14:34:53.127Z','session.complete','accord','session-1','{"notes":[]}','2202c792330a61f7e569860e5aa2289b3ba75fdb235e9169c12b127a3de54821','68b819044893ce2dee3e53e4c8df5842d5dfc297949e723fd2aeb32157b8bfd0');
INSERT INTO "events" VALUES(95,'2027-01-02T14:34:53.222Z','queue.paused','operator','main','{}','68b819044893ce2dee3e53e4c8df5842d5dfc297949e723fd2aeb32157b8bfd0','5b646f625c25599c7c401cf253c28f10504bd5d3f3eec21cbed1da9ae90552a1');
INSERT INTO "events" VALUES(96,'2027-01-02T14:34:53.281Z','token.created','operator','t-1','{"agent":"ada"}','5b646f625c25599c7c401cf253c28f10504bd5d3f3eec21cbed1da9ae90552a1','2dca34b5d42fbfc3746025ee2af81f434b44df5dd3fa66bcc2b1664fecec494c');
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
, machine TEXT NOT NULL DEFAULT '', private TEXT);
INSERT INTO "evidence" VALUES('09777373e4db4d8a15d0380b9e52fc4b','test','a393816558d69b196e5558524e902f60a0cfb328',1,0,'Tested
','',3,1,'',NULL);
INSERT INTO "evidence" VALUES('f3451b488bc70362052d46e3b229e5f4','test','cdc6bf55597f553d40cac22020b74172bdb1ee02',1,0,'Tested
','',3,1,'',NULL);
INSERT INTO "evidence" VALUES('c43d8f8c2b5694a660fd081afd7a552e','test','5b2e5dd3dbe08c33979a0cde44f6746901ae0b95',0,1,'Tested
','',3,1,'',NULL);
INSERT INTO "evidence" VALUES('213e716afb79fb5dc9b6fdf54ce46b08','test','d6f3a08f33a8ed0301c5ec4f78fb86ad4ade79e8',0,1,'Tested
','',2,2,'',NULL);
INSERT INTO "evidence" VALUES('7b351b5701e9f00044984e26efa88f7d','test','54ca6a52742cdedc26a6b39e3ec3890af24d0df6',1,0,'Tested
','',3,1,'',NULL);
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
, private TEXT);
INSERT INTO "findings" VALUES('f-db1454612d','broken_reference','HIGH','OPEN','code','worktree','{"kind":"symbol","key":"charge","operation":"remove"}','stripe changed a name: `charge` is now `charge_card`, in billing.py:1. New code in paypal uses `charge`.','In paypal, use `charge_card`; or keep the old form working in stripe.','[{"side":"stripe","path":"billing.py","line":1,"role":"change","text":"def charge_card(amount):","note":"renamed here"},{"side":"paypal","path":"paypal.py","line":1,"role":"use","text":"from billing import charge","note":"uses `charge`"}]','{"changed_by":"stripe","used_by":"paypal","uses":1,"change":"rename","old_name":"charge","new_name":"charge_card","old_path":"billing.py","new_path":"billing.py","cause":"broken_reference:billing.py:charge"}',NULL,NULL,'["paypal","stripe"]','["paypal","stripe"]','[]',NULL,NULL);
INSERT INTO "findings" VALUES('f-0b766000dc','replace_vs_extend','MEDIUM','OPEN','plan_and_diff','worktree','{"kind":"symbol","key":"charge","operation":"rename"}','`stripe` plans to rename `charge` ("Rename charge"), and `paypal` has a new use of `charge`, in paypal.py:1. The one may rely on what the other takes away.','Agree on an order: land the change that will rename `charge` first, and make the other depend on it and build on the result.','[{"side":"paypal","path":"paypal.py","line":1,"role":"change","text":"","note":"a new use of `charge`"}]','{}','i-3',NULL,'["paypal"]','["paypal","stripe"]','[]',NULL,NULL);
INSERT INTO "findings" VALUES('f-dcdc9056ec','replace_vs_extend','HIGH','OPEN','plans','plan','{"kind":"symbol","key":"charge","operation":"rename"}','`stripe` plans to rename `charge` ("Rename charge"), and `paypal` plans to extend `charge` ("Add PayPal"). The one builds on what the other takes away.','Agree on an order: land the change that will rename `charge` first, and make the other depend on it and build on the result.','[]','{"clashes":["symbol:charge=extend / symbol:charge=rename"]}','i-4','i-3','[]','["paypal","stripe"]','[]',NULL,NULL);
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
INSERT INTO "intents" VALUES('i-1',1,'ada','Rename charge','COMMITTED','[{"kind":"symbol","key":"charge","operation":"rename"}]','[]','task-3',NULL,'{}',1,NULL,'/srv/home/.local/share/accord/shop-cebbfc4c/1','2027-01-02T14:34:50.781Z');
INSERT INTO "intents" VALUES('i-2',2,'bob','Break the build','PROVISIONAL','[]','[]','task-2',NULL,'{}',1,NULL,'/srv/home/.local/share/accord/shop-cebbfc4c/2','2027-01-02T14:34:50.907Z');
INSERT INTO "intents" VALUES('i-3',3,'stripe','Rename charge','INTENT','[{"kind":"symbol","key":"charge","operation":"rename"}]','[]',NULL,NULL,'{}',0,NULL,'/srv/shop','2027-01-02T14:34:52.225Z');
INSERT INTO "intents" VALUES('i-4',4,'paypal','Add PayPal','CLAIMED','[{"kind":"symbol","key":"charge","operation":"extend"}]','[]',NULL,NULL,'{}',0,NULL,'/srv/shop','2027-01-02T14:34:52.290Z');
INSERT INTO "intents" VALUES('i-5',5,'agent-5','Into French','COMMITTED','[]','[]','task-5',NULL,'{}',0,NULL,NULL,'2027-01-02T14:34:52.654Z');
CREATE TABLE landed_commits (original TEXT PRIMARY KEY, landed_as TEXT NOT NULL);
INSERT INTO "landed_commits" VALUES('234d943e6a2a934264069d16a7925ffed0d726c4','1ccf4cffc79670418f0d9682ae730139a3513241');
INSERT INTO "landed_commits" VALUES('56ef0128cdc34161aab1a16d3b2546b79fc9d5f9','1e963040710220fe8bd6ae4744ce50458ac77a53');
CREATE TABLE leases (
    id TEXT PRIMARY KEY,
    agent_id TEXT NOT NULL REFERENCES agents,
    lease_seconds INTEGER NOT NULL,
    expires_at TEXT NOT NULL
);
INSERT INTO "leases" VALUES('c-1','paypal',3600,'2027-01-02T15:34:52.507Z');
INSERT INTO "leases" VALUES('task-2','bob',900,'2027-01-02T14:49:52.644Z');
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
, private TEXT);
INSERT INTO "messages" VALUES('m-1',1,'ada','accord','ada','notice','Discussion 1, "Cents or dollars?", has a post from `bob`: "Cents"',NULL,NULL,'{}','2027-01-02T14:34:50.676Z',NULL,NULL);
INSERT INTO "messages" VALUES('m-2',2,'ada','accord','ada','notice','`bob` approved task 3.',NULL,NULL,'{}','2027-01-02T14:34:51.350Z',NULL,NULL);
INSERT INTO "messages" VALUES('m-3',3,'ada','accord','ada','landed','cs-1 landed on `main` as 1ccf4cffc7.',NULL,'cs-1','{}','2027-01-02T14:34:51.504Z',NULL,NULL);
INSERT INTO "messages" VALUES('m-4',4,'bob','accord','bob','notice','`ada` approved task 2.',NULL,NULL,'{}','2027-01-02T14:34:51.804Z',NULL,NULL);
INSERT INTO "messages" VALUES('m-5',5,'bob','accord','bob','returned','cs-2 (`agent/task-2`) did not land. Merged onto `main`, check `test` failed with exit status 1.
The other change: 1ccf4cffc7 by `ada`: Write the notes
> Tested
Rebase `agent/task-2` onto `main`, make the check pass, commit, and land it again.',NULL,'cs-2','{"code":"CHECK_FAILED","files":["bad.txt"],"findings":[]}','2027-01-02T14:34:51.934Z',NULL,NULL);
INSERT INTO "messages" VALUES('m-6',6,'paypal','accord','paypal','finding','HIGH broken_reference: stripe changed a name: `charge` is now `charge_card`, in billing.py:1. New code in paypal uses `charge`. [stripe: billing.py:1] [paypal: paypal.py:1] In paypal, use `charge_card`; or keep the old form working in stripe.','f-db1454612d',NULL,'{}','2027-01-02T14:34:52.159Z',NULL,NULL);
INSERT INTO "messages" VALUES('m-7',7,'stripe','accord','stripe','finding','HIGH broken_reference: stripe changed a name: `charge` is now `charge_card`, in billing.py:1. New code in paypal uses `charge`. [stripe: billing.py:1] [paypal: paypal.py:1] In paypal, use `charge_card`; or keep the old form working in stripe.','f-db1454612d',NULL,'{}','2027-01-02T14:34:52.159Z',NULL,NULL);
INSERT INTO "messages" VALUES('m-8',8,'paypal','accord','paypal','finding','MEDIUM replace_vs_extend: `stripe` plans to rename `charge` ("Rename charge"), and `paypal` has a new use of `charge`, in paypal.py:1. The one may rely on what the other takes away. [paypal: paypal.py:1] Agree on an order: land the change that will rename `charge` first, and make the other depend on it and build on the result.','f-0b766000dc',NULL,'{}','2027-01-02T14:34:52.225Z',NULL,NULL);
INSERT INTO "messages" VALUES('m-9',9,'stripe','accord','stripe','finding','HIGH replace_vs_extend: `stripe` plans to rename `charge` ("Rename charge"), and `paypal` plans to extend `charge` ("Add PayPal"). The one builds on what the other takes away. Agree on an order: land the change that will rename `charge` first, and make the other depend on it and build on the result.','f-dcdc9056ec',NULL,'{}','2027-01-02T14:34:52.290Z',NULL,NULL);
INSERT INTO "messages" VALUES('m-10',10,'stripe','accord','stripe','notice','`paypal` judged i-4 against your i-3: conflicts, waiting. "It goes first"',NULL,NULL,'{}','2027-01-02T14:34:52.438Z',NULL,NULL);
INSERT INTO "messages" VALUES('m-11',11,'stripe','paypal','stripe','message','Tell me when it has landed',NULL,NULL,'{}','2027-01-02T14:34:52.507Z',NULL,NULL);
INSERT INTO "messages" VALUES('m-12',12,'agent-5','accord','agent-5','landed','cs-3 landed on `feature/translate` as 1e96304071.',NULL,'cs-3','{}','2027-01-02T14:34:52.969Z',NULL,NULL);
CREATE TABLE "observations" (
    side TEXT NOT NULL,
    agent_id TEXT NOT NULL,
    worktree TEXT,
    version TEXT NOT NULL,
    touches JSON NOT NULL,
    machine TEXT NOT NULL,
    unshared JSON NOT NULL,
    private TEXT,
    PRIMARY KEY (machine, side)
);
INSERT INTO "observations" VALUES('agent/task-2','bob','/srv/home/.local/share/accord/shop-cebbfc4c/2','95c959fb02b3571b5a9dc7af0aa1ac24255c2bf2 9962d196b3515cf8816d330954ed4ddcf954a560 bob /srv/home/.local/share/accord/shop-cebbfc4c/2','[["file","bad.txt","add","bad.txt",1]]','','[]',NULL);
INSERT INTO "observations" VALUES('paypal','paypal','/srv/paypal','1ccf4cffc79670418f0d9682ae730139a3513241 be4008ca828d5c50184335a7b4ab4a3802836886 paypal /srv/paypal','[["file","paypal.py","add","paypal.py",1],["symbol","charge","extend","paypal.py",1]]','','[]',NULL);
INSERT INTO "observations" VALUES('stripe','stripe','/srv/stripe','1ccf4cffc79670418f0d9682ae730139a3513241 05a1b6eb50fafdb896cd9917a3d7f3e5c45e9124 stripe /srv/stripe','[["file","billing.py","modify","billing.py",1],["symbol","charge","rename","billing.py",1],["symbol","charge_card","add","billing.py",1]]','','[]',NULL);
CREATE TABLE paused_queues (target TEXT PRIMARY KEY);
INSERT INTO "paused_queues" VALUES('main');
CREATE TABLE posts (
    id BIGINT PRIMARY KEY,
    discussion_id BIGINT NOT NULL REFERENCES discussions,
    agent_id TEXT NOT NULL REFERENCES agents,
    position TEXT NOT NULL,
    created_at TEXT NOT NULL
);
INSERT INTO "posts" VALUES(1,1,'bob','Cents','2027-01-02T14:34:50.676Z');
CREATE TABLE projects (
    id BIGINT PRIMARY KEY,
    goal TEXT NOT NULL,
    constraints TEXT NOT NULL,
    require_review BOOLEAN NOT NULL,
    last_plan JSON,
    created_at TEXT NOT NULL
, target TEXT);
INSERT INTO "projects" VALUES(1,'Ship the shop ☃','No new dependency',1,'{"digest":"c4e8504dea1796b3c2e82176d84b522683f55e128bb5054bf1696140fb1b3fd7","first":4}','2027-01-02T14:34:49.944Z',NULL);
INSERT INTO "projects" VALUES(2,'Translate','',0,'{"digest":"6cd7bac3660301c08612b9b057b993239c61b271d1966fed6b95d8c1a9455771","first":5}','2027-01-02T14:34:52.644Z','feature/translate');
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
INSERT INTO "queue_entries" VALUES(1,'cs-1','i-1','agent/task-3','main',2,'landed',0,NULL,'[]',NULL,'2027-01-02T14:34:51.350Z','2027-01-02T14:34:51.504Z');
INSERT INTO "queue_entries" VALUES(2,'cs-2','i-2','agent/task-2','main',2,'returned',0,NULL,'[]','{"code":"CHECK_FAILED","reason":"Merged onto `main`, check `test` failed with exit status 1.","hints":["Rebase `agent/task-2` onto `main`, make the check pass, commit, and land it again."],"findings":[],"files":["bad.txt"],"hunks":[],"other_changes":["1ccf4cffc7 by `ada`: Write the notes"],"check":{"id":"213e716afb79fb5dc9b6fdf54ce46b08","name":"test","fingerprint":"d6f3a08f33a8ed0301c5ec4f78fb86ad4ade79e8","passed":false,"exit_code":1,"stdout":"Tested\n","stderr":"","duration_ms":2,"runs":2,"machine":""}}','2027-01-02T14:34:51.804Z','2027-01-02T14:34:51.934Z');
INSERT INTO "queue_entries" VALUES(3,'cs-3','i-5','agent/task-5','feature/translate',2,'landed',0,NULL,'[]',NULL,'2027-01-02T14:34:52.809Z','2027-01-02T14:34:52.969Z');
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
INSERT INTO "reviews" VALUES(1,1,3,'bob','approve','','2027-01-02T14:34:51.350Z');
INSERT INTO "reviews" VALUES(2,2,2,'ada','approve','','2027-01-02T14:34:51.804Z');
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
INSERT INTO "sessions" VALUES(1,2,'Translate','COMPLETE','feature/translate','main','1ccf4cffc79670418f0d9682ae730139a3513241','{"programs":[{"client":"agent","command":"echo Bonjour > README.fr"}],"max_agents":null,"timeout":null,"validate":null,"is_local":true}',NULL,'{"commit":"1e963040710220fe8bd6ae4744ce50458ac77a53","merged_with":null,"collisions":[],"evidence":[{"id":"7b351b5701e9f00044984e26efa88f7d","name":"test","fingerprint":"54ca6a52742cdedc26a6b39e3ec3890af24d0df6","passed":true,"exit_code":0,"stdout":"Tested\n","stderr":"","duration_ms":3,"runs":1,"machine":""}]}',0,NULL,'[]','2027-01-02T14:34:52.644Z');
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
INSERT INTO "submissions" VALUES(1,1,3,'ada','Write the notes','','approved',0,'cs-1','{"commit":"234d943e6a2a934264069d16a7925ffed0d726c4","base":"95c959fb02b3571b5a9dc7af0aa1ac24255c2bf2","branch":"agent/task-3","files":["notes.txt"],"deleted":[],"outside_scopes":["notes.txt"],"checks":[{"name":"test","passed":true,"output":"Tested"}],"diff":"diff --git a/notes.txt b/notes.txt\nnew file mode 100644\nindex 0000000..e38d7f6\n--- /dev/null\n+++ b/notes.txt\n@@ -0,0 +1 @@\n+Notes\n","diff_is_cut":false}','2027-01-02T14:34:51.259Z');
INSERT INTO "submissions" VALUES(2,1,2,'bob','Break the build','','approved',0,'cs-2','{"commit":"9962d196b3515cf8816d330954ed4ddcf954a560","base":"95c959fb02b3571b5a9dc7af0aa1ac24255c2bf2","branch":"agent/task-2","files":["bad.txt"],"deleted":[],"outside_scopes":[],"checks":[{"name":"test","passed":false,"output":"Tested"}],"diff":"diff --git a/bad.txt b/bad.txt\nnew file mode 100644\nindex 0000000..6258a58\n--- /dev/null\n+++ b/bad.txt\n@@ -0,0 +1 @@\n+Bad\n","diff_is_cut":false}','2027-01-02T14:34:51.712Z');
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
INSERT INTO "tasks" VALUES(1,1,'Write the notes','','any',2,'open','[]','[{"kind":"file","key":"notes.txt","operation":"modify"}]',0,0,NULL,NULL,NULL,NULL,0,'','[]',NULL,NULL,NULL,'2027-01-02T14:34:50.037Z','2027-01-02T14:34:50.037Z');
INSERT INTO "tasks" VALUES(2,1,'Break the build','','any',2,'in_progress','[]','[]',0,0,'bob','2027-01-02T14:34:50.907Z',NULL,'task-2',0,'Break the build','["bad.txt"]','i-2','task-2',NULL,'2027-01-02T14:34:50.128Z','2027-01-02T14:34:52.644Z');
INSERT INTO "tasks" VALUES(3,1,'Rename charge','','any',2,'done','[]','[{"kind":"symbol","key":"charge","operation":"rename"}]',0,1,'ada','2027-01-02T14:34:50.781Z',NULL,NULL,0,'Write the notes','["notes.txt"]','i-1','task-3',NULL,'2027-01-02T14:34:50.220Z','2027-01-02T14:34:51.524Z');
INSERT INTO "tasks" VALUES(4,1,'Announce it','','any',2,'open','[3]','[]',0,0,NULL,NULL,NULL,NULL,0,'','[]',NULL,NULL,NULL,'2027-01-02T14:34:50.312Z','2027-01-02T14:34:50.312Z');
INSERT INTO "tasks" VALUES(5,2,'Into French','','any',2,'done','[]','[]',0,0,'agent-5','2027-01-02T14:34:52.651Z',NULL,NULL,0,'Into French','["README.fr"]','i-5','task-5',NULL,'2027-01-02T14:34:52.644Z','2027-01-02T14:34:53.018Z');
CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    agent TEXT,
    label TEXT NOT NULL,
    created_at TEXT NOT NULL,
    revoked_at TEXT
);
INSERT INTO "tokens" VALUES('t-1','d133a6d0ecb59e4f2df93114bfa63d95fbf496ba10fbe9ece1890a458dfd1ea7','ada','','2027-01-02T14:34:53.281Z',NULL);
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
INSERT INTO "turns" VALUES(1,1,5,'agent-5','work','{"client":"agent","command":"echo Bonjour > README.fr"}','finished','{}',NULL,'2027-01-02T14:34:52.707Z',NULL,'2027-01-02T14:34:52.651Z','2027-01-02T14:34:52.707Z');
CREATE TABLE wishes (host TEXT PRIMARY KEY, goal TEXT NOT NULL, is_question BOOLEAN NOT NULL);
CREATE TABLE workers (id TEXT PRIMARY KEY, expires_at TEXT NOT NULL, complaint TEXT, benched_until TEXT NOT NULL);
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
INSERT INTO "workspaces" VALUES('/srv/home/.local/share/accord/shop-cebbfc4c/1','/srv/shop/.git',30430,'task-3','{"name":"task-3","branch":"agent/task-3","target":"main","base":"95c959fb02b3571b5a9dc7af0aa1ac24255c2bf2","agent":"ada"}','2027-01-02T14:34:50.808Z','');
INSERT INTO "workspaces" VALUES('/srv/home/.local/share/accord/shop-cebbfc4c/2','/srv/shop/.git',28880,'task-2','{"name":"task-2","branch":"agent/task-2","target":"main","base":"95c959fb02b3571b5a9dc7af0aa1ac24255c2bf2","agent":"bob"}','2027-01-02T14:34:51.516Z','');
INSERT INTO "workspaces" VALUES('/srv/home/.local/share/accord/shop-cebbfc4c/3','/srv/shop/.git',20520,NULL,NULL,'2027-01-02T14:34:53.096Z','');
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
CREATE INDEX assessments_by_pair ON assessments (intent_id, related_intent_id);
CREATE INDEX evidence_by_tree ON evidence (fingerprint);
CREATE INDEX submissions_of_all_projects ON submissions (status, id);
CREATE INDEX held_tasks ON tasks (id) WHERE status IN ('claimed', 'in_progress', 'in_review', 'landing');
CREATE INDEX finished_tasks ON tasks (project_id, updated_at, id) WHERE status IN ('done', 'cancelled');
CREATE INDEX settlements ON events (seq) WHERE kind IN ('finding.resolved', 'finding.overridden', 'finding.dismissed');
CREATE INDEX messages_by_finding ON messages (conflict_id) WHERE conflict_id IS NOT NULL;
COMMIT;
