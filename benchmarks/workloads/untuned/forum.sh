# A forum: posts of English sentences with a full-text index, and counters on their threads.
setup() {
  sql <<'SQL'
create table phrases as select row_number() over ()::int n, description from (select distinct description from pg_description) d;
create index on phrases (n);
create table threads (id int primary key, title text, posts int default 0, latest timestamptz);
create table posts (id bigserial primary key, thread int references threads, author int, body text, written timestamptz default now());
create index on posts (thread, id);
create index on posts using gin (to_tsvector('english', body));
insert into threads (id, title) select n, description from phrases where n <= 1500;
SQL
  step
}
step() {
  bench 500 <<'SQL'
\set thread random_exponential(1, 1500, 3)
\set author random_zipfian(1, 30000, 1.2)
\set sentences random_exponential(1, 20, 4)
begin;
insert into posts (thread, author, body) select :thread, :author, string_agg(description, '. ')
  from (select 1 + (random() * 1499)::int n from generate_series(1, :sentences)) chosen join phrases using (n);
update threads set posts = posts + 1, latest = now() where id = :thread;
commit;
SQL
}
