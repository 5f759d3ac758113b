# PostgreSQL's image reads this when it creates a cluster. Its own rules allow no remote streaming.
echo 'host replication postgres all scram-sha-256' >>"$PGDATA/pg_hba.conf"
