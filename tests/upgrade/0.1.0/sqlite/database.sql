BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE notices (
	id INTEGER NOT NULL, 
	tracker VARCHAR NOT NULL, 
	project VARCHAR NOT NULL, 
	number VARCHAR NOT NULL, 
	at DATETIME NOT NULL, 
	text TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "notices" VALUES(1,'HOME_FOLDER/threads','threads','others.jsonl/purged','2027-01-04 21:05:24.528395','https://bugs.example.org/purged#c2 was deleted or hidden after the bot quoted it. Edit histories are public: purge the revision of 2027-01-04 21:05 UTC from https://bugs.example.org/purged#summary-c7be8180.');
CREATE TABLE projects (
	tracker VARCHAR NOT NULL, 
	project VARCHAR NOT NULL, 
	cursor TEXT, 
	error TEXT, 
	polled_at DATETIME, 
	paused_until DATETIME, 
	search_at DATETIME, 
	quota_resets_at DATETIME, 
	quota_left INTEGER, 
	quota_limit INTEGER, 
	searched BOOLEAN, 
	PRIMARY KEY (tracker, project)
);
INSERT INTO "projects" VALUES('HOME_FOLDER/threads','threads','{"others.jsonl":{"fingerprint":null,"digests":{"others.jsonl/deleted":"909004cd6a51355b","others.jsonl/off":"521456c944a5e48f","others.jsonl/dropped":"b10c2a6a13d5affe","others.jsonl/optout":"dffc32a302dfbdaa","others.jsonl/purged":"a3318d17baecb8d1","others.jsonl/short":"8844cd10b38fc0f7","others.jsonl/waiting":"a97b3b8c8f9d062e"},"faulty":false},"standing.json":{"fingerprint":"2204499-11321-1799096719617176078-1799096719617176078","digests":{"standing.json":"fea5691270686c23"},"faulty":false}}',NULL,'2027-01-04 21:05:27.421731',NULL,NULL,NULL,NULL,NULL,1);
CREATE TABLE reports (
	tracker VARCHAR NOT NULL, 
	project VARCHAR NOT NULL, 
	number VARCHAR NOT NULL, 
	version INTEGER NOT NULL, 
	failures INTEGER NOT NULL, 
	last_comment INTEGER NOT NULL, 
	reason TEXT NOT NULL, 
	watched BOOLEAN NOT NULL, 
	retired JSON NOT NULL, 
	sources JSON NOT NULL, 
	url TEXT, 
	replies INTEGER, 
	work VARCHAR, 
	comment_id VARCHAR, 
	revision VARCHAR, 
	basis VARCHAR, 
	resolution VARCHAR, 
	decided_at DATETIME, 
	due_at DATETIME, 
	waiting_since DATETIME, 
	posting_at DATETIME, 
	PRIMARY KEY (tracker, project, number)
);
INSERT INTO "reports" VALUES('HOME_FOLDER/threads','threads','others.jsonl/deleted',4,0,3,'3 replies',1,'[]','{"0": {"url": "https://bugs.example.org/deleted#c0", "fingerprint": "e0073c13baee5b6cae0f1a585193e4f5", "first": "2027-01-04T21:05:19.553794Z", "last": "2027-01-04T21:05:19.553794Z", "summaries": ["summary-9f088975"], "standing": true, "reported": false}, "1": {"url": "https://bugs.example.org/deleted#c1", "fingerprint": "2fd62825328604f46617618a4e9254f4", "first": "2027-01-04T21:05:19.553794Z", "last": "2027-01-04T21:05:19.553794Z", "summaries": ["summary-9f088975"], "standing": true, "reported": false}, "2": {"url": "https://bugs.example.org/deleted#c2", "fingerprint": "6df8bfa8e421e897ed6de6fbe7940dc2", "first": "2027-01-04T21:05:19.553794Z", "last": "2027-01-04T21:05:19.553794Z", "summaries": ["summary-9f088975"], "standing": true, "reported": false}, "3": {"url": "https://bugs.example.org/deleted#c3", "fingerprint": "9dfd9b3e60cbcf86858fc44291f1af0d", "first": "2027-01-04T21:05:19.553794Z", "last": "2027-01-04T21:05:19.553794Z", "summaries": ["summary-9f088975"], "standing": true, "reported": false}}','https://bugs.example.org/deleted',3,'recheck','summary-9f088975','59630dfd5c186b96c0aa7bfce11481b8','e0ffc708ef1eb7f641ee3be4e3527d97',NULL,'2027-01-04 21:05:19.569823','2027-01-05 21:05:19.569823',NULL,NULL);
INSERT INTO "reports" VALUES('HOME_FOLDER/threads','threads','others.jsonl/off',10,0,3,'switched off by a command',0,'["summary-fa029f40"]','{}','https://bugs.example.org/off',3,NULL,NULL,'479993b29841a33dc618623070192a0f','0335ec6e3c5f6e9c6df45b8bcff152d2',NULL,'2027-01-04 21:05:27.474557',NULL,NULL,NULL);
INSERT INTO "reports" VALUES('HOME_FOLDER/threads','threads','others.jsonl/dropped',10,0,3,'up to date',1,'[]','{"0": {"url": "https://bugs.example.org/dropped#c0", "fingerprint": "e0073c13baee5b6cae0f1a585193e4f5", "first": "2027-01-04T21:05:19.571009Z", "last": "2027-01-04T21:05:24.418447Z", "summaries": ["summary-c228e93c"], "standing": true, "reported": false}, "1": {"url": "https://bugs.example.org/dropped#c1", "fingerprint": "2fd62825328604f46617618a4e9254f4", "first": "2027-01-04T21:05:19.571009Z", "last": "2027-01-04T21:05:24.418447Z", "summaries": ["summary-c228e93c"], "standing": true, "reported": false}, "2": {"url": "https://bugs.example.org/dropped#c2", "fingerprint": "6df8bfa8e421e897ed6de6fbe7940dc2", "first": "2027-01-04T21:05:19.571009Z", "last": "2027-01-04T21:05:19.571009Z", "summaries": ["summary-c228e93c"], "standing": false, "reported": false}, "3": {"url": "https://bugs.example.org/dropped#c3", "fingerprint": "9dfd9b3e60cbcf86858fc44291f1af0d", "first": "2027-01-04T21:05:19.571009Z", "last": "2027-01-04T21:05:24.418447Z", "summaries": ["summary-c228e93c"], "standing": true, "reported": false}}','https://bugs.example.org/dropped',3,'recheck','summary-c228e93c','db54ab1c5fe3b52747f734839ec9df7e','0625bbe9944ed4bdf28bb6a54dc340e4',NULL,'2027-01-04 21:05:27.472604','2027-01-05 21:05:27.472604',NULL,NULL);
INSERT INTO "reports" VALUES('HOME_FOLDER/threads','threads','others.jsonl/optout',10,0,3,'up to date',1,'[]','{"0": {"url": "https://bugs.example.org/optout#c0", "fingerprint": "e0073c13baee5b6cae0f1a585193e4f5", "first": "2027-01-04T21:05:19.590309Z", "last": "2027-01-04T21:05:24.450941Z", "summaries": ["summary-8aa88791"], "standing": true, "reported": false}, "1": {"url": "https://bugs.example.org/optout#c1", "fingerprint": "2fd62825328604f46617618a4e9254f4", "first": "2027-01-04T21:05:19.590309Z", "last": "2027-01-04T21:05:24.450941Z", "summaries": ["summary-8aa88791"], "standing": true, "reported": false}, "2": {"url": "https://bugs.example.org/optout#c2", "fingerprint": "6df8bfa8e421e897ed6de6fbe7940dc2", "first": "2027-01-04T21:05:19.590309Z", "last": "2027-01-04T21:05:19.590309Z", "summaries": ["summary-8aa88791"], "standing": false, "reported": false}, "3": {"url": "https://bugs.example.org/optout#c3", "fingerprint": "9dfd9b3e60cbcf86858fc44291f1af0d", "first": "2027-01-04T21:05:19.590309Z", "last": "2027-01-04T21:05:24.450941Z", "summaries": ["summary-8aa88791"], "standing": true, "reported": false}}','https://bugs.example.org/optout',3,'recheck','summary-8aa88791','068f139435a31fff26678091684547da','87618f86c806df27c45eda5b333f0b35',NULL,'2027-01-04 21:05:27.476264','2027-01-05 21:05:27.476264',NULL,NULL);
INSERT INTO "reports" VALUES('HOME_FOLDER/threads','threads','others.jsonl/purged',11,0,3,'up to date',1,'[]','{"0": {"url": "https://bugs.example.org/purged#c0", "fingerprint": "e0073c13baee5b6cae0f1a585193e4f5", "first": "2027-01-04T21:05:19.598480Z", "last": "2027-01-04T21:05:24.529945Z", "summaries": ["summary-c7be8180"], "standing": true, "reported": false}, "1": {"url": "https://bugs.example.org/purged#c1", "fingerprint": "2fd62825328604f46617618a4e9254f4", "first": "2027-01-04T21:05:19.598480Z", "last": "2027-01-04T21:05:24.529945Z", "summaries": ["summary-c7be8180"], "standing": true, "reported": false}, "2": {"url": "https://bugs.example.org/purged#c2", "fingerprint": "6df8bfa8e421e897ed6de6fbe7940dc2", "first": "2027-01-04T21:05:19.598480Z", "last": "2027-01-04T21:05:19.598480Z", "summaries": ["summary-c7be8180"], "standing": false, "reported": true}, "3": {"url": "https://bugs.example.org/purged#c3", "fingerprint": "9dfd9b3e60cbcf86858fc44291f1af0d", "first": "2027-01-04T21:05:19.598480Z", "last": "2027-01-04T21:05:24.529945Z", "summaries": ["summary-c7be8180"], "standing": true, "reported": false}}','https://bugs.example.org/purged',2,'recheck','summary-c7be8180','24fe2a9db792de2c619f802bca91186a','8fe7362eaab5b0b22becdae63aa126dc',NULL,'2027-01-04 21:05:27.490705','2027-01-05 21:05:27.490705',NULL,NULL);
INSERT INTO "reports" VALUES('HOME_FOLDER/threads','threads','standing.json',6,0,22,'up to date',1,'[]','{"0": {"url": "https://git.example.org/quillpad/quillpad/issues/2817", "fingerprint": "1b16dcc7a2e294cebd321914f390c6c2", "first": "2027-01-04T21:05:19.611550Z", "last": "2027-01-04T21:05:19.611550Z", "summaries": ["summary-52d17870"], "standing": true, "reported": false}, "2": {"url": "https://git.example.org/quillpad/quillpad/issues/2817#issuecomment-884374", "fingerprint": "d2d51fa9247f6a0edf6494d913e95e43", "first": "2027-01-04T21:05:19.611550Z", "last": "2027-01-04T21:05:19.611550Z", "summaries": ["summary-52d17870"], "standing": true, "reported": false}, "3": {"url": "https://git.example.org/quillpad/quillpad/issues/2817#issuecomment-884511", "fingerprint": "8beebd6b43f63b9d5f0f96d83cb1d255", "first": "2027-01-04T21:05:19.611550Z", "last": "2027-01-04T21:05:19.611550Z", "summaries": ["summary-52d17870"], "standing": true, "reported": false}, "10": {"url": "https://git.example.org/quillpad/quillpad/issues/2817#issuecomment-885470", "fingerprint": "cc12179d01183fb324296a39f82f2fa2", "first": "2027-01-04T21:05:19.611550Z", "last": "2027-01-04T21:05:19.611550Z", "summaries": ["summary-52d17870"], "standing": true, "reported": false}, "19": {"url": "https://git.example.org/quillpad/quillpad/issues/2817#issuecomment-886703", "fingerprint": "904fc301bbdb44b9893bbe8a912cee35", "first": "2027-01-04T21:05:19.611550Z", "last": "2027-01-04T21:05:19.611550Z", "summaries": ["summary-52d17870"], "standing": true, "reported": false}, "20": {"url": "https://git.example.org/quillpad/quillpad/issues/2817#issuecomment-886840", "fingerprint": "6894e96a305840e74d320281d3a013f5", "first": "2027-01-04T21:05:19.611550Z", "last": "2027-01-04T21:05:19.611550Z", "summaries": ["summary-52d17870"], "standing": true, "reported": false}, "22": {"url": "https://git.example.org/quillpad/quillpad/issues/2817#issuecomment-887114", "fingerprint": "fb5f5550d35f2dba486552ca617d90da", "first": "2027-01-04T21:05:19.611550Z", "last": "2027-01-04T21:05:19.611550Z", "summaries": ["summary-52d17870"], "standing": true, "reported": false}}','https://git.example.org/quillpad/quillpad/issues/2817',22,'recheck','summary-52d17870','ca6772cb142ee569184d870d9fa4133a','832eab363be4f7b8145aa86e3e5ebc16',NULL,'2027-01-04 21:05:24.499934','2027-01-05 21:05:24.499934',NULL,NULL);
INSERT INTO "reports" VALUES('HOME_FOLDER/threads','threads','others.jsonl/short',1,0,0,'too short: 1 of the 3 replies that min_comments asks for',0,'[]','{}',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'2027-01-04 21:05:21.270013',NULL,NULL,NULL);
INSERT INTO "reports" VALUES('HOME_FOLDER/threads','threads','others.jsonl/waiting',2,0,0,'waiting for a lull',0,'[]','{}','https://bugs.example.org/waiting',3,'lull',NULL,NULL,NULL,NULL,'2027-01-04 21:05:24.497522','2027-01-04 21:15:17.000000','2027-01-04 21:05:24.497522',NULL);
CREATE TABLE rulings (
	tracker VARCHAR NOT NULL, 
	project VARCHAR NOT NULL, 
	number VARCHAR NOT NULL, 
	"key" VARCHAR NOT NULL, 
	person VARCHAR NOT NULL, 
	verdict VARCHAR NOT NULL, 
	maintainer BOOLEAN NOT NULL, 
	at DATETIME NOT NULL, 
	PRIMARY KEY (tracker, project, number, "key")
);
INSERT INTO "rulings" VALUES('HOME_FOLDER/threads','threads','others.jsonl/dropped','5 b2115c6165e8','a6ae07ad556c5f9348cc09c16ed17a43','answered',1,'2027-01-04 21:05:21.302286');
INSERT INTO "rulings" VALUES('HOME_FOLDER/threads','threads','others.jsonl/off','5 ebf064f89e63','24d4b96f58da6d4a8512313bbd02a28e','answered',0,'2027-01-04 21:05:21.315288');
INSERT INTO "rulings" VALUES('HOME_FOLDER/threads','threads','others.jsonl/optout','5 8d2dd0311ce3','6700869c8ff7480e34a70a708b028700','answered',0,'2027-01-04 21:05:21.362489');
CREATE TABLE writes (
	id INTEGER NOT NULL, 
	tracker VARCHAR NOT NULL, 
	project VARCHAR NOT NULL, 
	number VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	outcome VARCHAR NOT NULL, 
	asked BOOLEAN NOT NULL, 
	reason TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	comment_id VARCHAR, 
	PRIMARY KEY (id)
);
INSERT INTO "writes" VALUES(1,'HOME_FOLDER/threads','threads','others.jsonl/deleted','post','done',0,'3 replies','2027-01-04 21:05:19.554946','summary-9f088975');
INSERT INTO "writes" VALUES(2,'HOME_FOLDER/threads','threads','others.jsonl/dropped','post','done',0,'3 replies','2027-01-04 21:05:19.571457','summary-c228e93c');
INSERT INTO "writes" VALUES(3,'HOME_FOLDER/threads','threads','others.jsonl/off','post','done',0,'3 replies','2027-01-04 21:05:19.577770','summary-fa029f40');
INSERT INTO "writes" VALUES(4,'HOME_FOLDER/threads','threads','others.jsonl/optout','post','done',0,'3 replies','2027-01-04 21:05:19.590685','summary-8aa88791');
INSERT INTO "writes" VALUES(5,'HOME_FOLDER/threads','threads','others.jsonl/purged','post','done',0,'3 replies','2027-01-04 21:05:19.598857','summary-c7be8180');
INSERT INTO "writes" VALUES(6,'HOME_FOLDER/threads','threads','standing.json','post','done',0,'22 replies','2027-01-04 21:05:19.611986','summary-52d17870');
INSERT INTO "writes" VALUES(7,'HOME_FOLDER/threads','threads','others.jsonl/off','withdraw','done',1,'switched off by a command','2027-01-04 21:05:21.326954','summary-fa029f40');
INSERT INTO "writes" VALUES(8,'HOME_FOLDER/threads','threads','others.jsonl/dropped','edit','done',1,'asked for by a command','2027-01-04 21:05:24.419136','summary-c228e93c');
INSERT INTO "writes" VALUES(9,'HOME_FOLDER/threads','threads','others.jsonl/optout','edit','done',1,'asked for by a command','2027-01-04 21:05:24.451434','summary-8aa88791');
INSERT INTO "writes" VALUES(10,'HOME_FOLDER/threads','threads','others.jsonl/purged','edit','done',0,'a quoted comment was edited, deleted or hidden','2027-01-04 21:05:24.530336','summary-c7be8180');
CREATE INDEX reports_due ON reports (tracker, due_at);
CREATE INDEX rulings_recent ON rulings (tracker, at);
CREATE INDEX writes_recent ON writes (tracker, at);
COMMIT;
