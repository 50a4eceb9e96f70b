-- Each user's time in each section beside the section's total, longest first.
REGISTER '$udf';
SET default_parallel 2;

visits = LOAD '$in' AS (user:chararray, time:long, page:chararray, seconds:int);
stays = FILTER visits BY seconds >= 10;
placed = FOREACH stays GENERATE io.millrace.clients.pig.Section(page) AS section, user, seconds;
pairs = FOREACH (GROUP placed BY (section, user))
    GENERATE FLATTEN(group) AS (section, user), SUM(placed.seconds) AS seconds;
sections = FOREACH (GROUP pairs BY section) GENERATE group AS section, SUM(pairs.seconds) AS total;
shares = FOREACH (JOIN sections BY section, pairs BY section)
    GENERATE sections::section AS section, user, seconds, total;
ranked = ORDER shares BY seconds DESC, section, user;
STORE ranked INTO '$out';
