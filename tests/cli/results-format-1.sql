-- A results file of format 1, as Simweft 0.1 wrote it: two runs, a study and a search. Never change it.
PRAGMA application_id = 1398228564;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE analyses (
  analysis INTEGER PRIMARY KEY, kind TEXT NOT NULL, identity TEXT NOT NULL, definition TEXT NOT NULL,
  answer TEXT, UNIQUE (kind, identity));
INSERT INTO "analyses" VALUES(1,'study','5131f2c7b2f23e5c','{"factors":{"wait":["1 h","2 h"]},"replications":2,"series":["desk.out"]}','{"status":"finished","points":[{"factors":{"wait":"1 h"},"measures":{"first":{"mean":3600.0,"low":3600.0,"high":3600.0,"n":2,"nulls":0,"unit":"s"}},"replications":2,"failed":0,"precise":true},{"factors":{"wait":"2 h"},"measures":{"first":{"mean":7200.0,"low":7200.0,"high":7200.0,"n":2,"nulls":0,"unit":"s"}},"replications":2,"failed":0,"precise":true}],"differences":[{"point":1,"baseline":0,"measures":{"first":{"mean":3600.0,"low":3600.0,"high":3600.0,"n":2,"nulls":0,"unit":"s"}},"failed":0}],"failures":[]}');
INSERT INTO "analyses" VALUES(2,'search','9c37e66f7192b163','{"range":["1 h","3 h"],"target":"first >= 6000","tolerance":0.4,"vary":"wait"}','{"status":"found","value":1.662,"low":1.3,"high":1.7,"unit":"h","runs":14,"met":"above","precise":true,"binding":null,"nulls":0,"verdict":"first >= 6000 is met from wait = 1.662 h (95% interval: 1.3 to 1.7 h).","vary":"wait","measure":"first","target":"first >= 6000","threshold":6000.0,"path":[{"value":1.0,"case":"","mean":3600.0,"low":3600.0,"high":3600.0,"n":2},{"value":1.3,"case":"","mean":4680.0,"low":4680.0,"high":4680.0,"n":4},{"value":1.7,"case":"","mean":6120.0,"low":6120.0,"high":6120.0,"n":4},{"value":2.3,"case":"","mean":8280.0,"low":8280.0,"high":8280.0,"n":2},{"value":3.0,"case":"","mean":10800.0,"low":10800.0,"high":10800.0,"n":2}]}');
CREATE TABLE debug_events (
  key INTEGER PRIMARY KEY, time_ns INTEGER, microstep INTEGER, event TEXT, place TEXT, value TEXT);
INSERT INTO "debug_events" VALUES(68719476736,3600000000000,0,'sent','desk.out','1.5');
INSERT INTO "debug_events" VALUES(68719476737,3600000000000,0,'dropped','desk.out','1.5');
INSERT INTO "debug_events" VALUES(68719476738,3600000000000,0,'state','desk','{"tag":{"time":3600.0,"microstep":0},"next":{"time":null,"microstep":0},"first_born":3,"next_id":3,"free_slots":[],"models":[{"part":{"id":1,"slot":0},"parent":4294967295,"leaf":"desk","index":4294967295,"type":"v","parameters":null,"state":null,"stream":{"random":{"key_":7611402990412821843,"count_":0},"births":0},"last":null,"next":null},{"part":{"id":2,"slot":1},"parent":0,"leaf":"desk","index":4294967295,"type":"N7simweft8standard5DelayINS_5ValueEEE","parameters":null,"state":{"now":3600.0,"items":[]},"stream":{"random":{"key_":7611402990412821843,"count_":0},"births":0},"last":3600.0,"next":null}],"links":[{"from":{"id":1,"slot":0},"from_port":0,"to":{"id":2,"slot":1},"to_port":0},{"from":{"id":2,"slot":1},"from_port":1,"to":{"id":1,"slot":0},"to_port":1}]}');
CREATE TABLE heartbeats (
  run INTEGER PRIMARY KEY REFERENCES run_records, host TEXT NOT NULL, process INTEGER NOT NULL,
  seen INTEGER NOT NULL);
CREATE TABLE measure_values (
  run INTEGER REFERENCES run_records, position INTEGER, name TEXT NOT NULL, value REAL, unit TEXT NOT NULL,
  PRIMARY KEY (run, position)) WITHOUT ROWID;
INSERT INTO "measure_values" VALUES(1,0,'first',3600.0,'s');
INSERT INTO "measure_values" VALUES(2,0,'first',7200.0,'s');
INSERT INTO "measure_values" VALUES(3,0,'first',3600.0,'s');
INSERT INTO "measure_values" VALUES(4,0,'first',3600.0,'s');
INSERT INTO "measure_values" VALUES(5,0,'first',7200.0,'s');
INSERT INTO "measure_values" VALUES(6,0,'first',7200.0,'s');
INSERT INTO "measure_values" VALUES(7,0,'first',3600.0,'s');
INSERT INTO "measure_values" VALUES(8,0,'first',3600.0,'s');
INSERT INTO "measure_values" VALUES(9,0,'first',4680.0,'s');
INSERT INTO "measure_values" VALUES(10,0,'first',4680.0,'s');
INSERT INTO "measure_values" VALUES(11,0,'first',6120.0,'s');
INSERT INTO "measure_values" VALUES(12,0,'first',6120.0,'s');
INSERT INTO "measure_values" VALUES(13,0,'first',8280.0,'s');
INSERT INTO "measure_values" VALUES(14,0,'first',8280.0,'s');
INSERT INTO "measure_values" VALUES(15,0,'first',10800.0,'s');
INSERT INTO "measure_values" VALUES(16,0,'first',10800.0,'s');
INSERT INTO "measure_values" VALUES(17,0,'first',4680.0,'s');
INSERT INTO "measure_values" VALUES(18,0,'first',4680.0,'s');
INSERT INTO "measure_values" VALUES(19,0,'first',6120.0,'s');
INSERT INTO "measure_values" VALUES(20,0,'first',6120.0,'s');
CREATE TABLE messages (
  key INTEGER PRIMARY KEY, time_ns INTEGER, microstep INTEGER, port INTEGER REFERENCES ports, value);
INSERT INTO "messages" VALUES(68719476736,0,0,2,1.5);
INSERT INTO "messages" VALUES(68719476737,0,0,3,'dry');
INSERT INTO "messages" VALUES(68719476738,3600000000000,0,1,1.5);
INSERT INTO "messages" VALUES(68719476739,86400000000000,0,2,2.0);
INSERT INTO "messages" VALUES(68719476740,86400000000000,0,3,'=wet');
INSERT INTO "messages" VALUES(68719476741,90000000000000,0,1,2.0);
INSERT INTO "messages" VALUES(137438953472,0,0,2,1.5);
INSERT INTO "messages" VALUES(137438953473,0,0,3,'dry');
INSERT INTO "messages" VALUES(137438953474,7200000000000,0,1,1.5);
INSERT INTO "messages" VALUES(137438953475,86400000000000,0,2,2.0);
INSERT INTO "messages" VALUES(137438953476,86400000000000,0,3,'=wet');
INSERT INTO "messages" VALUES(137438953477,93600000000000,0,1,2.0);
INSERT INTO "messages" VALUES(206158430208,3600000000000,0,1,1.5);
INSERT INTO "messages" VALUES(206158430209,90000000000000,0,1,2.0);
INSERT INTO "messages" VALUES(274877906944,3600000000000,0,1,1.5);
INSERT INTO "messages" VALUES(274877906945,90000000000000,0,1,2.0);
INSERT INTO "messages" VALUES(343597383680,7200000000000,0,1,1.5);
INSERT INTO "messages" VALUES(343597383681,93600000000000,0,1,2.0);
INSERT INTO "messages" VALUES(412316860416,7200000000000,0,1,1.5);
INSERT INTO "messages" VALUES(412316860417,93600000000000,0,1,2.0);
CREATE TABLE ports (id INTEGER PRIMARY KEY, source TEXT NOT NULL, name TEXT NOT NULL, UNIQUE (source, name));
INSERT INTO "ports" VALUES(1,'desk','out');
INSERT INTO "ports" VALUES(2,'t','v');
INSERT INTO "ports" VALUES(3,'t','note');
CREATE TABLE provenances (
  provenance INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, version TEXT NOT NULL, path TEXT NOT NULL,
  scenario TEXT NOT NULL, inputs TEXT NOT NULL, coupling TEXT NOT NULL, start_ns INTEGER,
  until_ns INTEGER NOT NULL, overrides TEXT NOT NULL);
INSERT INTO "provenances" VALUES(1,'3bb938efd50e6639','0.1.0','s.toml','{"format":1,"links":[{"from":"t.v","to":"desk.in"}],"measures":{"first":{"first_time":"desk.out"}},"parameters":{"wait":"1 h"},"run":{"until":"2 d"},"simulators":{"desk":{"kind":"devs","model":"std.Delay","params":{"delay":"1 h"}},"t":{"file":"t.csv","kind":"table","time":"date","units":{"v":"mm"}}},"solve":{"range":["1 h","3 h"],"target":"first >= 6000","tolerance":0.4,"vary":"wait"},"study":{"factors":{"wait":["1 h","2 h"]},"replications":2,"series":["desk.out"]}}','{"s.toml":"1902807aacb61b30","t.csv":"6b114f77f92bd924"}','{"simulators":[{"name":"desk","step":"","inputs":[{"name":"in","type":"any","unit":"","units":{}}],"outputs":[{"name":"out","type":"any","unit":"","units":{}}]},{"name":"t","step":"","inputs":[],"outputs":[{"name":"v","type":"float (mm)","unit":"mm","units":{"":"mm"}},{"name":"note","type":"string","unit":"","units":{}}]}],"links":[{"from":"t","output":"v","to":"desk","input":"in","delay":""}]}',1704067200000000000,172800000000000,'[]');
INSERT INTO "provenances" VALUES(2,'03eef33341b3e89e','0.1.0','s.toml','{"format":1,"links":[{"from":"t.v","to":"desk.in"}],"measures":{"first":{"first_time":"desk.out"}},"parameters":{"wait":"2 h"},"run":{"until":"2 d"},"simulators":{"desk":{"kind":"devs","model":"std.Delay","params":{"delay":"2 h"}},"t":{"file":"t.csv","kind":"table","time":"date","units":{"v":"mm"}}},"solve":{"range":["1 h","3 h"],"target":"first >= 6000","tolerance":0.4,"vary":"wait"},"study":{"factors":{"wait":["1 h","2 h"]},"replications":2,"series":["desk.out"]}}','{"s.toml":"1902807aacb61b30","t.csv":"6b114f77f92bd924"}','{"simulators":[{"name":"desk","step":"","inputs":[{"name":"in","type":"any","unit":"","units":{}}],"outputs":[{"name":"out","type":"any","unit":"","units":{}}]},{"name":"t","step":"","inputs":[],"outputs":[{"name":"v","type":"float (mm)","unit":"mm","units":{"":"mm"}},{"name":"note","type":"string","unit":"","units":{}}]}],"links":[{"from":"t","output":"v","to":"desk","input":"in","delay":""}]}',1704067200000000000,172800000000000,'[{"name":"wait","value":"2 h"}]');
INSERT INTO "provenances" VALUES(3,'270e40d196680796','0.1.0','s.toml','{"format":1,"links":[{"from":"t.v","to":"desk.in"}],"measures":{"first":{"first_time":"desk.out"}},"parameters":{"wait":"1.3 h"},"run":{"until":"2 d"},"simulators":{"desk":{"kind":"devs","model":"std.Delay","params":{"delay":"1.3 h"}},"t":{"file":"t.csv","kind":"table","time":"date","units":{"v":"mm"}}},"solve":{"range":["1 h","3 h"],"target":"first >= 6000","tolerance":0.4,"vary":"wait"},"study":{"factors":{"wait":["1 h","2 h"]},"replications":2,"series":["desk.out"]}}','{"s.toml":"1902807aacb61b30","t.csv":"6b114f77f92bd924"}','{"simulators":[{"name":"desk","step":"","inputs":[{"name":"in","type":"any","unit":"","units":{}}],"outputs":[{"name":"out","type":"any","unit":"","units":{}}]},{"name":"t","step":"","inputs":[],"outputs":[{"name":"v","type":"float (mm)","unit":"mm","units":{"":"mm"}},{"name":"note","type":"string","unit":"","units":{}}]}],"links":[{"from":"t","output":"v","to":"desk","input":"in","delay":""}]}',1704067200000000000,172800000000000,'[{"name":"wait","value":"1.3 h"}]');
INSERT INTO "provenances" VALUES(4,'cb329ecdcb59a257','0.1.0','s.toml','{"format":1,"links":[{"from":"t.v","to":"desk.in"}],"measures":{"first":{"first_time":"desk.out"}},"parameters":{"wait":"1.7 h"},"run":{"until":"2 d"},"simulators":{"desk":{"kind":"devs","model":"std.Delay","params":{"delay":"1.7 h"}},"t":{"file":"t.csv","kind":"table","time":"date","units":{"v":"mm"}}},"solve":{"range":["1 h","3 h"],"target":"first >= 6000","tolerance":0.4,"vary":"wait"},"study":{"factors":{"wait":["1 h","2 h"]},"replications":2,"series":["desk.out"]}}','{"s.toml":"1902807aacb61b30","t.csv":"6b114f77f92bd924"}','{"simulators":[{"name":"desk","step":"","inputs":[{"name":"in","type":"any","unit":"","units":{}}],"outputs":[{"name":"out","type":"any","unit":"","units":{}}]},{"name":"t","step":"","inputs":[],"outputs":[{"name":"v","type":"float (mm)","unit":"mm","units":{"":"mm"}},{"name":"note","type":"string","unit":"","units":{}}]}],"links":[{"from":"t","output":"v","to":"desk","input":"in","delay":""}]}',1704067200000000000,172800000000000,'[{"name":"wait","value":"1.7 h"}]');
INSERT INTO "provenances" VALUES(5,'b6294c3c2cc5ba7d','0.1.0','s.toml','{"format":1,"links":[{"from":"t.v","to":"desk.in"}],"measures":{"first":{"first_time":"desk.out"}},"parameters":{"wait":"2.3 h"},"run":{"until":"2 d"},"simulators":{"desk":{"kind":"devs","model":"std.Delay","params":{"delay":"2.3 h"}},"t":{"file":"t.csv","kind":"table","time":"date","units":{"v":"mm"}}},"solve":{"range":["1 h","3 h"],"target":"first >= 6000","tolerance":0.4,"vary":"wait"},"study":{"factors":{"wait":["1 h","2 h"]},"replications":2,"series":["desk.out"]}}','{"s.toml":"1902807aacb61b30","t.csv":"6b114f77f92bd924"}','{"simulators":[{"name":"desk","step":"","inputs":[{"name":"in","type":"any","unit":"","units":{}}],"outputs":[{"name":"out","type":"any","unit":"","units":{}}]},{"name":"t","step":"","inputs":[],"outputs":[{"name":"v","type":"float (mm)","unit":"mm","units":{"":"mm"}},{"name":"note","type":"string","unit":"","units":{}}]}],"links":[{"from":"t","output":"v","to":"desk","input":"in","delay":""}]}',1704067200000000000,172800000000000,'[{"name":"wait","value":"2.3 h"}]');
INSERT INTO "provenances" VALUES(6,'2365f0afd2ae0ba4','0.1.0','s.toml','{"format":1,"links":[{"from":"t.v","to":"desk.in"}],"measures":{"first":{"first_time":"desk.out"}},"parameters":{"wait":"3 h"},"run":{"until":"2 d"},"simulators":{"desk":{"kind":"devs","model":"std.Delay","params":{"delay":"3 h"}},"t":{"file":"t.csv","kind":"table","time":"date","units":{"v":"mm"}}},"solve":{"range":["1 h","3 h"],"target":"first >= 6000","tolerance":0.4,"vary":"wait"},"study":{"factors":{"wait":["1 h","2 h"]},"replications":2,"series":["desk.out"]}}','{"s.toml":"1902807aacb61b30","t.csv":"6b114f77f92bd924"}','{"simulators":[{"name":"desk","step":"","inputs":[{"name":"in","type":"any","unit":"","units":{}}],"outputs":[{"name":"out","type":"any","unit":"","units":{}}]},{"name":"t","step":"","inputs":[],"outputs":[{"name":"v","type":"float (mm)","unit":"mm","units":{"":"mm"}},{"name":"note","type":"string","unit":"","units":{}}]}],"links":[{"from":"t","output":"v","to":"desk","input":"in","delay":""}]}',1704067200000000000,172800000000000,'[{"name":"wait","value":"3 h"}]');
CREATE TABLE run_records (
  run INTEGER PRIMARY KEY, provenance INTEGER NOT NULL REFERENCES provenances, seed NOT NULL,
  replication INTEGER NOT NULL, factors TEXT NOT NULL, analysis INTEGER REFERENCES analyses, point INTEGER,
  created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')), status TEXT NOT NULL, time_ns INTEGER,
  digest TEXT, undelivered INTEGER, failure TEXT, wall_seconds REAL, wall_times TEXT,
  recorded TEXT, debug_from_ns INTEGER, debug_to_ns INTEGER);
INSERT INTO "run_records" VALUES(1,1,0,0,'{}',NULL,NULL,'2027-01-04T13:37:29Z','finished',172800000000000,'bf5f311b3618106d',0,NULL,0.000436898,'{"desk":3.7991e-05,"t":7.813e-06}','{"desk.out":0,"t.v":0,"t.note":0}',3600000000000,3600000000000);
INSERT INTO "run_records" VALUES(2,2,0,0,'{}',NULL,NULL,'2027-01-04T13:37:30Z','finished',172800000000000,'45349436cd5485d5',0,NULL,0.000269555,'{"desk":3.4628e-05,"t":9.268e-06}','{"desk.out":0,"t.v":0,"t.note":0}',NULL,NULL);
INSERT INTO "run_records" VALUES(3,1,0,0,'{"wait":"1 h"}',1,0,'2027-01-04T13:37:30Z','finished',172800000000000,'bf5f311b3618106d',0,NULL,0.00017613,'{"desk":2.4595e-05,"t":6.171e-06}','{"desk.out":0}',NULL,NULL);
INSERT INTO "run_records" VALUES(4,1,0,1,'{"wait":"1 h"}',1,0,'2027-01-04T13:37:30Z','finished',172800000000000,'bf5f311b3618106d',0,NULL,0.000110347,'{"desk":1.6051e-05,"t":4.357e-06}','{"desk.out":0}',NULL,NULL);
INSERT INTO "run_records" VALUES(5,2,0,0,'{"wait":"2 h"}',1,1,'2027-01-04T13:37:30Z','finished',172800000000000,'45349436cd5485d5',0,NULL,0.000105687,'{"desk":1.502e-05,"t":4.718e-06}','{"desk.out":0}',NULL,NULL);
INSERT INTO "run_records" VALUES(6,2,0,1,'{"wait":"2 h"}',1,1,'2027-01-04T13:37:30Z','finished',172800000000000,'45349436cd5485d5',0,NULL,0.000105287,'{"desk":1.5079e-05,"t":4.31e-06}','{"desk.out":0}',NULL,NULL);
INSERT INTO "run_records" VALUES(7,1,0,0,'{"wait":"1 h"}',2,0,'2027-01-04T13:37:30Z','finished',172800000000000,'bf5f311b3618106d',0,NULL,0.000167513,'{"desk":2.7109e-05,"t":7.775e-06}','{}',NULL,NULL);
INSERT INTO "run_records" VALUES(8,1,0,1,'{"wait":"1 h"}',2,0,'2027-01-04T13:37:30Z','finished',172800000000000,'bf5f311b3618106d',0,NULL,0.000106018,'{"desk":1.573e-05,"t":4.597e-06}','{}',NULL,NULL);
INSERT INTO "run_records" VALUES(9,3,0,0,'{"wait":"1.3 h"}',2,1,'2027-01-04T13:37:30Z','finished',172800000000000,'085c185791fe0d54',0,NULL,0.000103684,'{"desk":1.5007e-05,"t":4.932e-06}','{}',NULL,NULL);
INSERT INTO "run_records" VALUES(10,3,0,1,'{"wait":"1.3 h"}',2,1,'2027-01-04T13:37:30Z','finished',172800000000000,'085c185791fe0d54',0,NULL,0.000120155,'{"desk":1.4918e-05,"t":4.438e-06}','{}',NULL,NULL);
INSERT INTO "run_records" VALUES(11,4,0,0,'{"wait":"1.7 h"}',2,2,'2027-01-04T13:37:30Z','finished',172800000000000,'96ecabe725b9d31c',0,NULL,0.000110057,'{"desk":1.6981e-05,"t":5.489e-06}','{}',NULL,NULL);
INSERT INTO "run_records" VALUES(12,4,0,1,'{"wait":"1.7 h"}',2,2,'2027-01-04T13:37:30Z','finished',172800000000000,'96ecabe725b9d31c',0,NULL,0.00010154,'{"desk":1.4677e-05,"t":4.458e-06}','{}',NULL,NULL);
INSERT INTO "run_records" VALUES(13,5,0,0,'{"wait":"2.3 h"}',2,3,'2027-01-04T13:37:30Z','finished',172800000000000,'e0f43a4ead778ed0',0,NULL,0.000104927,'{"desk":1.4616e-05,"t":5.6e-06}','{}',NULL,NULL);
INSERT INTO "run_records" VALUES(14,5,0,1,'{"wait":"2.3 h"}',2,3,'2027-01-04T13:37:30Z','finished',172800000000000,'e0f43a4ead778ed0',0,NULL,0.000120356,'{"desk":1.4799e-05,"t":4.328e-06}','{}',NULL,NULL);
INSERT INTO "run_records" VALUES(15,6,0,0,'{"wait":"3 h"}',2,4,'2027-01-04T13:37:30Z','finished',172800000000000,'5152aaa12e26faa0',0,NULL,0.000103114,'{"desk":1.4509e-05,"t":5.029e-06}','{}',NULL,NULL);
INSERT INTO "run_records" VALUES(16,6,0,1,'{"wait":"3 h"}',2,4,'2027-01-04T13:37:30Z','finished',172800000000000,'5152aaa12e26faa0',0,NULL,0.000101761,'{"desk":1.484e-05,"t":4.248e-06}','{}',NULL,NULL);
INSERT INTO "run_records" VALUES(17,3,0,2,'{"wait":"1.3 h"}',2,1,'2027-01-04T13:37:30Z','finished',172800000000000,'085c185791fe0d54',0,NULL,0.000145784,'{"desk":2.3334e-05,"t":6.512e-06}','{}',NULL,NULL);
INSERT INTO "run_records" VALUES(18,3,0,3,'{"wait":"1.3 h"}',2,1,'2027-01-04T13:37:30Z','finished',172800000000000,'085c185791fe0d54',0,NULL,0.000104486,'{"desk":1.5428e-05,"t":4.559e-06}','{}',NULL,NULL);
INSERT INTO "run_records" VALUES(19,4,0,2,'{"wait":"1.7 h"}',2,2,'2027-01-04T13:37:30Z','finished',172800000000000,'96ecabe725b9d31c',0,NULL,0.000105407,'{"desk":1.4941e-05,"t":5.449e-06}','{}',NULL,NULL);
INSERT INTO "run_records" VALUES(20,4,0,3,'{"wait":"1.7 h"}',2,2,'2027-01-04T13:37:30Z','finished',172800000000000,'96ecabe725b9d31c',0,NULL,0.000103193,'{"desk":1.5008e-05,"t":4.377e-06}','{}',NULL,NULL);
CREATE VIEW run_details AS
  SELECT run, CASE WHEN lost THEN 'failed' ELSE status END AS status, seed, replication, factors, digest,
         time_ns, undelivered, CASE WHEN lost THEN 'the process ended before the run did' ELSE failure END AS failure,
         analysis, point, wall_seconds, wall_times, created, recorded, debug_from_ns, debug_to_ns,
         provenance, version, path, scenario, inputs, coupling, start_ns, until_ns, overrides
  FROM (SELECT *, seen < strftime('%s') - 10 AS lost FROM run_records LEFT JOIN heartbeats USING (run))
  JOIN provenances USING (provenance);
CREATE VIEW runs AS SELECT run, status, seed, replication, factors, digest FROM run_details;
CREATE VIEW trace AS
  SELECT run, key - (run << 36) AS seq, messages.time_ns, microstep, source, ports.name AS port, value
  FROM run_records
  CROSS JOIN messages ON key >= (run << 36) AND key < ((run + 1) << 36)
  CROSS JOIN ports ON ports.id = messages.port;
CREATE VIEW debug AS
  SELECT run, key - (run << 36) AS seq, debug_events.time_ns, microstep, event, place, value
  FROM run_records
  CROSS JOIN debug_events ON key >= (run << 36) AND key < ((run + 1) << 36);
CREATE VIEW measures AS SELECT run, name, value FROM measure_values;
COMMIT;
