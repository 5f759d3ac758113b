# Double-entry bookkeeping: transfers between accounts, each with an idempotency key.
setup() {
  sql <<'SQL'
create table accounts (id bigint primary key, iban text unique, currency char(3), balance numeric(18, 4), version int, changed timestamptz);
create table transfers (id bigint generated always as identity primary key, request uuid unique, state text, booked timestamptz default now());
create table postings (transfer bigint, account bigint, amount numeric(18, 4), booked date default current_date, primary key (account, transfer));
insert into accounts select i, 'DE' || lpad((i * 7919)::text, 20, '0'), 'EUR', 1000, 0, now() from generate_series(1, 100000) i;
SQL
  step
}
step() {
  bench 2000 <<'SQL'
\set payer random_exponential(1, 50000, 4)
\set payee random(50001, 100000)
\set cents random_exponential(1, 200000, 6)
begin;
insert into transfers (request, state) values (gen_random_uuid(), 'booked') returning id as transfer \gset
insert into postings values (:transfer, :payer, -:cents / 100.0), (:transfer, :payee, :cents / 100.0);
update accounts set balance = balance - :cents / 100.0, version = version + 1, changed = now() where id = :payer;
update accounts set balance = balance + :cents / 100.0, version = version + 1, changed = now() where id = :payee;
commit;
SQL
}
