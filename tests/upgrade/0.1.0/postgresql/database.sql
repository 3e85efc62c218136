CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.notices (
    id integer NOT NULL,
    tracker character varying NOT NULL,
    project character varying NOT NULL,
    number character varying NOT NULL,
    at timestamp without time zone NOT NULL,
    text text NOT NULL
);
CREATE SEQUENCE public.notices_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.notices_id_seq OWNED BY public.notices.id;
CREATE TABLE public.projects (
    tracker character varying NOT NULL,
    project character varying NOT NULL,
    cursor text,
    error text,
    polled_at timestamp without time zone,
    paused_until timestamp without time zone,
    search_at timestamp without time zone,
    quota_resets_at timestamp without time zone,
    quota_left integer,
    quota_limit integer,
    searched boolean
);
CREATE TABLE public.reports (
    tracker character varying NOT NULL,
    project character varying NOT NULL,
    number character varying NOT NULL,
    version integer NOT NULL,
    failures integer NOT NULL,
    last_comment integer NOT NULL,
    reason text NOT NULL,
    watched boolean NOT NULL,
    retired json NOT NULL,
    sources json NOT NULL,
    url text,
    replies integer,
    work character varying,
    comment_id character varying,
    revision character varying,
    basis character varying,
    resolution character varying,
    decided_at timestamp without time zone,
    due_at timestamp without time zone,
    waiting_since timestamp without time zone,
    posting_at timestamp without time zone
);
CREATE TABLE public.rulings (
    tracker character varying NOT NULL,
    project character varying NOT NULL,
    number character varying NOT NULL,
    key character varying NOT NULL,
    person character varying NOT NULL,
    verdict character varying NOT NULL,
    maintainer boolean NOT NULL,
    at timestamp without time zone NOT NULL
);
CREATE TABLE public.writes (
    id integer NOT NULL,
    tracker character varying NOT NULL,
    project character varying NOT NULL,
    number character varying NOT NULL,
    kind character varying NOT NULL,
    outcome character varying NOT NULL,
    asked boolean NOT NULL,
    reason text NOT NULL,
    at timestamp without time zone NOT NULL,
    comment_id character varying
);
CREATE SEQUENCE public.writes_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.writes_id_seq OWNED BY public.writes.id;
ALTER TABLE ONLY public.notices ALTER COLUMN id SET DEFAULT nextval('public.notices_id_seq'::regclass);
ALTER TABLE ONLY public.writes ALTER COLUMN id SET DEFAULT nextval('public.writes_id_seq'::regclass);
INSERT INTO public.alembic_version VALUES ('0001');
INSERT INTO public.notices VALUES (1, 'HOME_FOLDER/threads', 'threads', 'others.jsonl/purged', '2027-01-04 21:05:43.18508', 'https://bugs.example.org/purged#c2 was deleted or hidden after the bot quoted it. Edit histories are public: purge the revision of 2027-01-04 21:05 UTC from https://bugs.example.org/purged#summary-ca77e2a3.');
INSERT INTO public.projects VALUES ('HOME_FOLDER/threads', 'threads', '{"others.jsonl":{"fingerprint":null,"digests":{"others.jsonl/deleted":"909004cd6a51355b","others.jsonl/off":"73e0979522b0a897","others.jsonl/dropped":"e84cb5230eb7d5b8","others.jsonl/optout":"134dfde12b84ac91","others.jsonl/purged":"80f6f4ffe6548ed4","others.jsonl/short":"8844cd10b38fc0f7","others.jsonl/waiting":"75c6a4443b703c18"},"faulty":false},"standing.json":{"fingerprint":"2203715-11321-1799096734410925914-1799096734410925914","digests":{"standing.json":"2e2f649bbaa53264"},"faulty":false}}', NULL, '2027-01-04 21:05:46.476538', NULL, NULL, NULL, NULL, NULL, true);
INSERT INTO public.reports VALUES ('HOME_FOLDER/threads', 'threads', 'others.jsonl/deleted', 4, 0, 3, '3 replies', true, '[]', '{"0": {"url": "https://bugs.example.org/deleted#c0", "fingerprint": "e0073c13baee5b6cae0f1a585193e4f5", "first": "2027-01-04T21:05:34.214839Z", "last": "2027-01-04T21:05:34.214839Z", "summaries": ["summary-e2d43fb7"], "standing": true, "reported": false}, "1": {"url": "https://bugs.example.org/deleted#c1", "fingerprint": "2fd62825328604f46617618a4e9254f4", "first": "2027-01-04T21:05:34.214839Z", "last": "2027-01-04T21:05:34.214839Z", "summaries": ["summary-e2d43fb7"], "standing": true, "reported": false}, "2": {"url": "https://bugs.example.org/deleted#c2", "fingerprint": "6df8bfa8e421e897ed6de6fbe7940dc2", "first": "2027-01-04T21:05:34.214839Z", "last": "2027-01-04T21:05:34.214839Z", "summaries": ["summary-e2d43fb7"], "standing": true, "reported": false}, "3": {"url": "https://bugs.example.org/deleted#c3", "fingerprint": "9dfd9b3e60cbcf86858fc44291f1af0d", "first": "2027-01-04T21:05:34.214839Z", "last": "2027-01-04T21:05:34.214839Z", "summaries": ["summary-e2d43fb7"], "standing": true, "reported": false}}', 'https://bugs.example.org/deleted', 3, 'recheck', 'summary-e2d43fb7', '59630dfd5c186b96c0aa7bfce11481b8', 'e0ffc708ef1eb7f641ee3be4e3527d97', NULL, '2027-01-04 21:05:34.256627', '2027-01-05 21:05:34.256627', NULL, NULL);
INSERT INTO public.reports VALUES ('HOME_FOLDER/threads', 'threads', 'standing.json', 6, 0, 22, 'up to date', true, '[]', '{"0": {"url": "https://git.example.org/quillpad/quillpad/issues/2817", "fingerprint": "1b16dcc7a2e294cebd321914f390c6c2", "first": "2027-01-04T21:05:34.392404Z", "last": "2027-01-04T21:05:34.392404Z", "summaries": ["summary-ccf6faf7"], "standing": true, "reported": false}, "2": {"url": "https://git.example.org/quillpad/quillpad/issues/2817#issuecomment-884374", "fingerprint": "d2d51fa9247f6a0edf6494d913e95e43", "first": "2027-01-04T21:05:34.392404Z", "last": "2027-01-04T21:05:34.392404Z", "summaries": ["summary-ccf6faf7"], "standing": true, "reported": false}, "3": {"url": "https://git.example.org/quillpad/quillpad/issues/2817#issuecomment-884511", "fingerprint": "8beebd6b43f63b9d5f0f96d83cb1d255", "first": "2027-01-04T21:05:34.392404Z", "last": "2027-01-04T21:05:34.392404Z", "summaries": ["summary-ccf6faf7"], "standing": true, "reported": false}, "10": {"url": "https://git.example.org/quillpad/quillpad/issues/2817#issuecomment-885470", "fingerprint": "cc12179d01183fb324296a39f82f2fa2", "first": "2027-01-04T21:05:34.392404Z", "last": "2027-01-04T21:05:34.392404Z", "summaries": ["summary-ccf6faf7"], "standing": true, "reported": false}, "19": {"url": "https://git.example.org/quillpad/quillpad/issues/2817#issuecomment-886703", "fingerprint": "904fc301bbdb44b9893bbe8a912cee35", "first": "2027-01-04T21:05:34.392404Z", "last": "2027-01-04T21:05:34.392404Z", "summaries": ["summary-ccf6faf7"], "standing": true, "reported": false}, "20": {"url": "https://git.example.org/quillpad/quillpad/issues/2817#issuecomment-886840", "fingerprint": "6894e96a305840e74d320281d3a013f5", "first": "2027-01-04T21:05:34.392404Z", "last": "2027-01-04T21:05:34.392404Z", "summaries": ["summary-ccf6faf7"], "standing": true, "reported": false}, "22": {"url": "https://git.example.org/quillpad/quillpad/issues/2817#issuecomment-887114", "fingerprint": "fb5f5550d35f2dba486552ca617d90da", "first": "2027-01-04T21:05:34.392404Z", "last": "2027-01-04T21:05:34.392404Z", "summaries": ["summary-ccf6faf7"], "standing": true, "reported": false}}', 'https://git.example.org/quillpad/quillpad/issues/2817', 22, 'recheck', 'summary-ccf6faf7', 'ca6772cb142ee569184d870d9fa4133a', '832eab363be4f7b8145aa86e3e5ebc16', NULL, '2027-01-04 21:05:43.145143', '2027-01-05 21:05:43.145143', NULL, NULL);
INSERT INTO public.reports VALUES ('HOME_FOLDER/threads', 'threads', 'others.jsonl/purged', 11, 0, 3, 'up to date', true, '[]', '{"0": {"url": "https://bugs.example.org/purged#c0", "fingerprint": "e0073c13baee5b6cae0f1a585193e4f5", "first": "2027-01-04T21:05:34.347361Z", "last": "2027-01-04T21:05:43.192548Z", "summaries": ["summary-ca77e2a3"], "standing": true, "reported": false}, "1": {"url": "https://bugs.example.org/purged#c1", "fingerprint": "2fd62825328604f46617618a4e9254f4", "first": "2027-01-04T21:05:34.347361Z", "last": "2027-01-04T21:05:43.192548Z", "summaries": ["summary-ca77e2a3"], "standing": true, "reported": false}, "2": {"url": "https://bugs.example.org/purged#c2", "fingerprint": "6df8bfa8e421e897ed6de6fbe7940dc2", "first": "2027-01-04T21:05:34.347361Z", "last": "2027-01-04T21:05:34.347361Z", "summaries": ["summary-ca77e2a3"], "standing": false, "reported": true}, "3": {"url": "https://bugs.example.org/purged#c3", "fingerprint": "9dfd9b3e60cbcf86858fc44291f1af0d", "first": "2027-01-04T21:05:34.347361Z", "last": "2027-01-04T21:05:43.192548Z", "summaries": ["summary-ca77e2a3"], "standing": true, "reported": false}}', 'https://bugs.example.org/purged', 2, 'recheck', 'summary-ca77e2a3', '24fe2a9db792de2c619f802bca91186a', '8fe7362eaab5b0b22becdae63aa126dc', NULL, '2027-01-04 21:05:46.649033', '2027-01-05 21:05:46.649033', NULL, NULL);
INSERT INTO public.reports VALUES ('HOME_FOLDER/threads', 'threads', 'others.jsonl/short', 1, 0, 0, 'too short: 1 of the 3 replies that min_comments asks for', false, '[]', '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 21:05:38.309111', NULL, NULL, NULL);
INSERT INTO public.reports VALUES ('HOME_FOLDER/threads', 'threads', 'others.jsonl/waiting', 2, 0, 0, 'waiting for a lull', false, '[]', '{}', 'https://bugs.example.org/waiting', 3, 'lull', NULL, NULL, NULL, NULL, '2027-01-04 21:05:43.133122', '2027-01-04 21:15:30', '2027-01-04 21:05:43.133122', NULL);
INSERT INTO public.reports VALUES ('HOME_FOLDER/threads', 'threads', 'others.jsonl/off', 10, 0, 3, 'switched off by a command', false, '["summary-02b4b9a6"]', '{}', 'https://bugs.example.org/off', 3, NULL, NULL, '479993b29841a33dc618623070192a0f', '0335ec6e3c5f6e9c6df45b8bcff152d2', NULL, '2027-01-04 21:05:46.568856', NULL, NULL, NULL);
INSERT INTO public.reports VALUES ('HOME_FOLDER/threads', 'threads', 'others.jsonl/optout', 10, 0, 3, 'up to date', true, '[]', '{"0": {"url": "https://bugs.example.org/optout#c0", "fingerprint": "e0073c13baee5b6cae0f1a585193e4f5", "first": "2027-01-04T21:05:34.324057Z", "last": "2027-01-04T21:05:43.000545Z", "summaries": ["summary-c501c88a"], "standing": true, "reported": false}, "1": {"url": "https://bugs.example.org/optout#c1", "fingerprint": "2fd62825328604f46617618a4e9254f4", "first": "2027-01-04T21:05:34.324057Z", "last": "2027-01-04T21:05:43.000545Z", "summaries": ["summary-c501c88a"], "standing": true, "reported": false}, "2": {"url": "https://bugs.example.org/optout#c2", "fingerprint": "6df8bfa8e421e897ed6de6fbe7940dc2", "first": "2027-01-04T21:05:34.324057Z", "last": "2027-01-04T21:05:34.324057Z", "summaries": ["summary-c501c88a"], "standing": false, "reported": false}, "3": {"url": "https://bugs.example.org/optout#c3", "fingerprint": "9dfd9b3e60cbcf86858fc44291f1af0d", "first": "2027-01-04T21:05:34.324057Z", "last": "2027-01-04T21:05:43.000545Z", "summaries": ["summary-c501c88a"], "standing": true, "reported": false}}', 'https://bugs.example.org/optout', 3, 'recheck', 'summary-c501c88a', '068f139435a31fff26678091684547da', '87618f86c806df27c45eda5b333f0b35', NULL, '2027-01-04 21:05:46.593139', '2027-01-05 21:05:46.593139', NULL, NULL);
INSERT INTO public.reports VALUES ('HOME_FOLDER/threads', 'threads', 'others.jsonl/dropped', 10, 0, 3, 'up to date', true, '[]', '{"0": {"url": "https://bugs.example.org/dropped#c0", "fingerprint": "e0073c13baee5b6cae0f1a585193e4f5", "first": "2027-01-04T21:05:34.267934Z", "last": "2027-01-04T21:05:42.969673Z", "summaries": ["summary-dc5fece9"], "standing": true, "reported": false}, "1": {"url": "https://bugs.example.org/dropped#c1", "fingerprint": "2fd62825328604f46617618a4e9254f4", "first": "2027-01-04T21:05:34.267934Z", "last": "2027-01-04T21:05:42.969673Z", "summaries": ["summary-dc5fece9"], "standing": true, "reported": false}, "2": {"url": "https://bugs.example.org/dropped#c2", "fingerprint": "6df8bfa8e421e897ed6de6fbe7940dc2", "first": "2027-01-04T21:05:34.267934Z", "last": "2027-01-04T21:05:34.267934Z", "summaries": ["summary-dc5fece9"], "standing": false, "reported": false}, "3": {"url": "https://bugs.example.org/dropped#c3", "fingerprint": "9dfd9b3e60cbcf86858fc44291f1af0d", "first": "2027-01-04T21:05:34.267934Z", "last": "2027-01-04T21:05:42.969673Z", "summaries": ["summary-dc5fece9"], "standing": true, "reported": false}}', 'https://bugs.example.org/dropped', 3, 'recheck', 'summary-dc5fece9', 'db54ab1c5fe3b52747f734839ec9df7e', '0625bbe9944ed4bdf28bb6a54dc340e4', NULL, '2027-01-04 21:05:46.558305', '2027-01-05 21:05:46.558305', NULL, NULL);
INSERT INTO public.rulings VALUES ('HOME_FOLDER/threads', 'threads', 'others.jsonl/off', '5 ebf064f89e63', '24d4b96f58da6d4a8512313bbd02a28e', 'answered', false, '2027-01-04 21:05:38.416735');
INSERT INTO public.rulings VALUES ('HOME_FOLDER/threads', 'threads', 'others.jsonl/dropped', '5 b2115c6165e8', 'a6ae07ad556c5f9348cc09c16ed17a43', 'answered', true, '2027-01-04 21:05:38.399933');
INSERT INTO public.rulings VALUES ('HOME_FOLDER/threads', 'threads', 'others.jsonl/optout', '5 8d2dd0311ce3', '6700869c8ff7480e34a70a708b028700', 'answered', false, '2027-01-04 21:05:38.452463');
INSERT INTO public.writes VALUES (1, 'HOME_FOLDER/threads', 'threads', 'others.jsonl/deleted', 'post', 'done', false, '3 replies', '2027-01-04 21:05:34.228533', 'summary-e2d43fb7');
INSERT INTO public.writes VALUES (2, 'HOME_FOLDER/threads', 'threads', 'others.jsonl/dropped', 'post', 'done', false, '3 replies', '2027-01-04 21:05:34.270761', 'summary-dc5fece9');
INSERT INTO public.writes VALUES (3, 'HOME_FOLDER/threads', 'threads', 'others.jsonl/off', 'post', 'done', false, '3 replies', '2027-01-04 21:05:34.299923', 'summary-02b4b9a6');
INSERT INTO public.writes VALUES (4, 'HOME_FOLDER/threads', 'threads', 'others.jsonl/optout', 'post', 'done', false, '3 replies', '2027-01-04 21:05:34.329917', 'summary-c501c88a');
INSERT INTO public.writes VALUES (5, 'HOME_FOLDER/threads', 'threads', 'others.jsonl/purged', 'post', 'done', false, '3 replies', '2027-01-04 21:05:34.348951', 'summary-ca77e2a3');
INSERT INTO public.writes VALUES (6, 'HOME_FOLDER/threads', 'threads', 'standing.json', 'post', 'done', false, '22 replies', '2027-01-04 21:05:34.393533', 'summary-ccf6faf7');
INSERT INTO public.writes VALUES (7, 'HOME_FOLDER/threads', 'threads', 'others.jsonl/off', 'withdraw', 'done', true, 'switched off by a command', '2027-01-04 21:05:38.42639', 'summary-02b4b9a6');
INSERT INTO public.writes VALUES (8, 'HOME_FOLDER/threads', 'threads', 'others.jsonl/dropped', 'edit', 'done', true, 'asked for by a command', '2027-01-04 21:05:42.970763', 'summary-dc5fece9');
INSERT INTO public.writes VALUES (9, 'HOME_FOLDER/threads', 'threads', 'others.jsonl/optout', 'edit', 'done', true, 'asked for by a command', '2027-01-04 21:05:43.009026', 'summary-c501c88a');
INSERT INTO public.writes VALUES (10, 'HOME_FOLDER/threads', 'threads', 'others.jsonl/purged', 'edit', 'done', false, 'a quoted comment was edited, deleted or hidden', '2027-01-04 21:05:43.193298', 'summary-ca77e2a3');
SELECT pg_catalog.setval('public.notices_id_seq', 1, true);
SELECT pg_catalog.setval('public.writes_id_seq', 10, true);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.notices
    ADD CONSTRAINT notices_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (tracker, project);
ALTER TABLE ONLY public.reports
    ADD CONSTRAINT reports_pkey PRIMARY KEY (tracker, project, number);
ALTER TABLE ONLY public.rulings
    ADD CONSTRAINT rulings_pkey PRIMARY KEY (tracker, project, number, key);
ALTER TABLE ONLY public.writes
    ADD CONSTRAINT writes_pkey PRIMARY KEY (id);
CREATE INDEX reports_due ON public.reports USING btree (tracker, due_at);
CREATE INDEX rulings_recent ON public.rulings USING btree (tracker, at);
CREATE INDEX writes_recent ON public.writes USING btree (tracker, at);
