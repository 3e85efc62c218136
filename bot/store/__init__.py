"""The database: SQLite by default, or PostgreSQL for several machines."""
