# A store of logins: upserts by token, and deletes of what has expired.
setup() {
  sql <<'SQL'
create table logins (token text primary key, member int, hits int default 1, page text, expires timestamptz);
create index on logins (expires);
SQL
  step
}
step() {
  bench 4000 <<'SQL'
\set member random_zipfian(1, 200000, 1.01)
\set page random(1, 400)
insert into logins (token, member, page, expires) values (md5(:member::text), :member, '/articles/' || :page, now() + interval '2 s')
  on conflict (token) do update set hits = logins.hits + 1, page = excluded.page, expires = excluded.expires;
SQL
  sql -c 'delete from logins where expires < now()' -c 'vacuum logins'
}
