"""Tables, models and migrations."""

from analysis.contract_cases.cells import Cell, cell, drift

SQL = {"db/migrations/001_init.sql": "CREATE TABLE users (\n id serial,\n email text,\n name text\n);"}
DROP = {"db/migrations/002_drop.sql": "ALTER TABLE users DROP COLUMN email;"}
EXECUTE = 'def load(db):\n    return db.execute("SELECT § FROM users WHERE id = %s")'
DJANGO = {
    "shop/models.py": """
        from django.db import models
        class User(models.Model):
            email = models.EmailField()
            name = models.TextField()
        class Order(models.Model):
            buyer = models.ForeignKey(User)
    """
}
RENAME_FIELD = {"shop/models.py": ("email =", "address =")}
ALCHEMY = {
    "app/tables.py": """
        class User(Base):
            __tablename__ = "users"
            email: Mapped[str] = mapped_column()
            name = Column(String)
    """
}
PRISMA = {"prisma/schema.prisma": 'model User {\n  email String\n  name String // {\n  @@map("users")\n}'}
RAILS = {"db/migrate/1_init.rb": "create_table :users do |t|\n  t.string :email\n  t.string :name\nend"}


def revision(name, parent, step="pass", undo="pass"):
    return f"revision = {name!r}\ndown_revision = {parent!r}\ndef upgrade():\n    {step}\ndef downgrade():\n    {undo}"


ALEMBIC = {
    "alembic/versions/a.py": revision(
        "a", None, "op.create_table('users', sa.Column('email'), sa.Column('name'))", "op.drop_table('users')"
    )
}
ALEMBIC_RENAME = {"alembic/versions/b.py": revision("b", "a", "op.alter_column('users', 'email', new_column_name='e')")}

SCHEMAS = [
    cell(
        "SQL in Rust",
        SQL,
        DROP,
        "a.rs",
        'fn f() { sqlx::query!("SELECT § FROM users"); }',
        "email",
        "name",
        drift("users.email"),
    ),
    cell(
        "a SQLAlchemy Table",
        {"db.py": 'Table("users", meta, Column("email"), Column("name"))'},
        {"db.py": ("email", "mail")},
        "a.py",
        EXECUTE,
        "email",
        "name",
        drift("users.email"),
    ),
    cell(
        "a later Alembic step",
        ALEMBIC,
        ALEMBIC_RENAME,
        "other/versions/c.py",
        revision("c", "a", "op.create_index('i', 'users', ['§'])"),
        "email",
        "name",
        drift("users.email"),
    ),
    cell(
        "a later Rails step",
        RAILS,
        {"db/migrate/2_drop.rb": "remove_column :users, :email"},
        "db/migrate/3_index.rb",
        "add_index :users, :§",
        "email",
        "name",
        drift("users.email"),
    ),
    cell(
        "a struct's tag",
        SQL,
        DROP,
        "a.go",
        'package a\ntype U struct { A string `db:"§"` }',
        "email",
        "name",
        drift("users.email", "MEDIUM"),
    ),
    cell(
        "a Django admin",
        DJANGO,
        RENAME_FIELD,
        "a.py",
        '@admin.register(User)\nclass A(ModelAdmin):\n  list_display = ["§"]',
        "email",
        "name",
        drift("User.email"),
    ),
    cell(
        "a template's record",
        DJANGO,
        RENAME_FIELD,
        "a.html",
        "{{ §.email }}",
        "user",
        "form",
        drift("User.email", "MEDIUM"),
    ),
    cell(
        "a write to a record",
        DJANGO,
        RENAME_FIELD,
        "a.py",
        "§.email = 1",
        "user",
        "form",
        drift("User.email", "MEDIUM"),
    ),
    cell(
        "a script's record",
        PRISMA,
        {"prisma/schema.prisma": ("email", "mail")},
        "a.ts",
        "send(§?.email)",
        "user",
        "form",
        drift("User.email", "MEDIUM"),
    ),
    cell("SQL in a string", SQL, DROP, "load.py", EXECUTE, "email", "name", drift("users.email")),
    cell("SQL in a file", SQL, DROP, "report.sql", "SELECT u.§ FROM users u;", "email", "name", drift("users.email")),
    cell(
        "SQL in Go",
        SQL,
        DROP,
        "a.go",
        "package a\nfunc f() { db.Query(`UPDATE users\nSET §=$1`) }",
        "email",
        "name",
        drift("users.email"),
    ),
    cell(
        "a string like SQL",
        SQL,
        DROP,
        "a.js",
        'say("select § from users")',
        "email",
        "name",
        drift("users.email", "MEDIUM"),
    ),
    cell(
        "a later migration",
        SQL,
        DROP,
        "db/migrations/003_index.sql",
        "CREATE INDEX i ON users (§);",
        "email",
        "name",
        drift("users.email"),
    ),
    cell(
        "a renamed table",
        SQL,
        {"db/migrations/002.sql": "ALTER TABLE users RENAME TO people;"},
        "a.sql",
        "SELECT name FROM §;",
        "users",
        "orders",
        drift("users"),
    ),
    cell(
        "a required column",
        SQL,
        {"db/migrations/002.sql": "ALTER TABLE users ADD age int NOT NULL;"},
        "a.sql",
        "INSERT INTO users (§) VALUES (1, 2);",
        "name, email",
        "name, age",
        drift("users.age"),
    ),
    cell(
        "a Django filter",
        DJANGO,
        RENAME_FIELD,
        "a.py",
        "User.objects.filter(§__iexact=1)",
        "email",
        "name",
        drift("User.email"),
    ),
    cell(
        "a Django relation",
        DJANGO,
        RENAME_FIELD,
        "a.py",
        'Order.objects.all().order_by("-buyer__§")',
        "email",
        "name",
        drift("User.email"),
    ),
    cell(
        "an unknown query set",
        DJANGO,
        RENAME_FIELD,
        "a.py",
        "rows.filter(§=1)",
        "email",
        "name",
        drift("User.email", "MEDIUM"),
    ),
    cell(
        "a Django constructor",
        DJANGO,
        RENAME_FIELD,
        "a.py",
        "from shop.models import User\nUser(§=1)",
        "email",
        "name",
        drift("User.email"),
    ),
    cell(
        "a Django form",
        DJANGO,
        RENAME_FIELD,
        "a.py",
        'class F(ModelForm):\n  class Meta:\n    model = User\n    fields = ["§"]',
        "email",
        "name",
        drift("User.email"),
    ),
    cell(
        "a Django migration",
        DJANGO,
        RENAME_FIELD,
        "shop/migrations/0002_a.py",
        'migrations.AlterField(model_name="user", name="§")',
        "email",
        "name",
        drift("User.email"),
    ),
    cell(
        "a Django table",
        DJANGO,
        RENAME_FIELD,
        "a.sql",
        "SELECT § FROM shop_user",
        "email",
        "name",
        drift("shop_user.email"),
    ),
    cell(
        "a SQLAlchemy filter",
        ALCHEMY,
        {"app/tables.py": ("email:", "mail:")},
        "a.py",
        "session.query(User).filter_by(§=1)",
        "email",
        "name",
        drift("User.email"),
    ),
    cell(
        "a SQLAlchemy table",
        ALCHEMY,
        {"app/tables.py": ("email:", "mail:")},
        "a.py",
        EXECUTE,
        "email",
        "name",
        drift("users.email"),
    ),
    cell("Alembic", ALEMBIC, ALEMBIC_RENAME, "a.py", EXECUTE, "email", "name", drift("users.email")),
    cell(
        "Prisma's client",
        PRISMA,
        {"prisma/schema.prisma": ("email", "mail")},
        "a.ts",
        "prisma.user.findMany({ where: { §: 1 } })",
        "email",
        "name",
        drift("User.email"),
    ),
    cell(
        "Prisma's table",
        PRISMA,
        {"prisma/schema.prisma": ("email", "mail")},
        "a.py",
        EXECUTE,
        "email",
        "name",
        drift("users.email"),
    ),
    cell(
        "Rails",
        RAILS,
        {"db/migrate/2_drop.rb": "remove_column :users, :email"},
        "a.rb",
        "User.where(§: 1)",
        "email",
        "name",
        drift("users.email"),
    ),
]


def django_migration(parent):
    return f'class Migration(migrations.Migration):\n    dependencies = [\n        ("shop", "{parent}"),\n    ]'


def numbered(name, template, folder):
    first, ours, theirs, later = (template.format(*each) for each in ((1, "a"), (2, "b"), (2, "c"), (3, "c")))
    return Cell(
        name, {first: "-- a"}, {ours: "-- b"}, {theirs: "-- c"}, {later: "-- c"}, f"migration_fork HIGH {folder}"
    )


MIGRATIONS = [
    Cell(
        "Django's heads",
        {"shop/migrations/0001_a.py": django_migration("x")},
        {"shop/migrations/0002_b.py": django_migration("0001_a")},
        {"shop/migrations/0002_c.py": django_migration("0001_a")},
        {"blog/migrations/0002_c.py": django_migration("0001_a")},
        "migration_fork HIGH shop/migrations",
    ),
    Cell(
        "Alembic's heads",
        ALEMBIC,
        ALEMBIC_RENAME,
        {"alembic/versions/c.py": revision("c", "a")},
        {"alembic/versions/c.py": revision("c", "a") + "\nbranch_labels = ('audit',)"},
        "migration_fork HIGH alembic/versions",
    ),
    numbered("Flyway's numbers", "sql/V{}__{}.sql", "sql"),
    numbered("Prisma's numbers", "prisma/migrations/2024010{}_{}/migration.sql", "prisma/migrations"),
    numbered("Rails's numbers", "db/migrate/2024010{}_{}.rb", "db/migrate"),
    numbered("numbered files", "migrations/00{}_{}.up.sql", "migrations"),
    cell(
        "a column added twice",
        SQL,
        {"db/migrations/002.sql": "ALTER TABLE users ADD age int;"},
        "db/migrations/003.sql",
        "ALTER TABLE users ADD § int;",
        "age",
        "city",
        "duplicate_definition HIGH users.age",
    ),
]
