"""The database that all of Accord's processes share: connections, migrations, transactions and the event chain."""
