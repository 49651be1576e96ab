//! Values that are learnt from files and the environment.

use fastrand::Rng;
use toolflow::secrets::{MaskedCall, SecretSource};

use super::{Project, fill};

#[test]
fn a_value_is_found_however_its_file_spells_it() {
    for (name, text) in [
        (".env", "PORT=3000\nDB_PASSWORD=«V»\n"),
        (".env.local", "\u{feff}DB_PASSWORD=«V»\r\nPORT=3000\r\n"),
        ("api/.env", "  export DB_PASSWORD = \"«V»\" # the live one"),
        ("prod.env", "PORT=3000\rdb_password='«V»'\r"),
        (".env", "BROKEN=\"no end\nPGPASSWORD=«V»\t# note\nA=\"b\"\n"),
        (".env", "# OLD_API_KEY=«V»"),
        (".env", "SIGNING_SECRET=\"first l1ne of it\r\n«V»\r\n\"\r\n"),
        (".env", r#"SIGNING_SECRET="first l1ne of it\n«V»""#),
        (".env", r#"ACCOUNT={"user":"me","password":"«V»"}"#),
        (".env", "DATABASE_URL=postgres://app:«V»@localhost/app"),
        (".envrc", "export Mail__Password=`«V»`"),
        (".npmrc", "//registry.example.test/:_authToken=«V»"),
        (".netrc", "machine example.test login me password «V»"),
        (".pgpass", "db:5432:app:me:«V»"),
        ("config/master.key", "«V»\n"),
        ("secrets/db_password", "«V»"),
        ("config/secrets.yml", "production:\n  secret_key_base: «V»\n"),
        ("credentials.json", r#"{"web": {"client_secret": "«V»"}}"#),
    ] {
        let mut project = Project::new(&[(name, &text.replace("«V»", "m4de-up.Va1ue"))]);
        assert_eq!(project.marked("got xm4de-up.Va1ue, 3000"), "got x«m4de-up.Va1ue», 3000", "{name}: {text:?}");
    }
}

#[test]
fn ordinary_values_are_no_secrets() {
    let template = "NODE_ENV=development\nDB_PASSWORD=postgres\nADMIN_PASSWORD=changeme\nJWT_SECRET=your-secret-key-here\n\
        PORT=5432\nAPI_URL=https://api.example.test/v1\nTOKEN_TTL=86400000\nAUTH_TOKEN_URL=https://example.test/token\n\
        SECRET_KEY_FILE=/run/secrets/key\nGOOGLE_APPLICATION_CREDENTIALS=./service.json\nUSE_TOKEN=true\nAPI_KEY=\n\
        SMTP_PASSWORD=${MAIL_PASSWORD}\nCACHE_KEY=orders-by-day\nCLIENT_ID={mixed 24}\nNEXT_PUBLIC_MAP_KEY={mixed 24}\n\
        GIT_COMMIT={hex 40}\nMODEL=claude-sonnet-4-5-20250929\nREDIS_PASSWORD=<password>\nMINIO_SECRET=minioadmin\n\
        POSTGRES_PASSWORD=mysecretpassword\nTEST_TOKEN=xxxxxxxxxxxx\nMAX_TOKEN=4096\nTOKEN_AGE=3600s\nPASSWORD_HASHER=argon2id\nTZ=Europe/Berlin\nREFRESH_TOKEN_EXPIRES_IN=30days\n";
    let env = fill(template, &mut Rng::with_seed(1));
    Project::new(&[(".env", &env)]).check(&env);
    Project::new(&[(".env.example", "API_KEY=s0me-sampl3")]).check("s0me-sampl3");
}

#[test]
fn a_random_value_in_an_env_file_needs_no_telling_name() {
    let env = fill(
        "STRIPE=«{mixed 24}»\nSALT=«{hex 16}»\nCHAT_WEBHOOK=https://chat.example.test/in/«{mixed 26}»\n",
        &mut Rng::with_seed(1),
    );
    Project::new(&[(".env", &env.replace(['«', '»'], ""))]).check(&env);
}

#[test]
fn a_word_is_masked_only_where_it_is_the_password() {
    Project::new(&[(".env", "DB_PASSWORD=sunshine\n")])
        .check("DB_PASSWORD=«sunshine»\n{\"password\": \"«sunshine»\"} db://me:«sunshine»@db, in the sunshine");
}

#[test]
fn a_value_is_known_when_escaped_or_cut_short() {
    let mut project = Project::new(&[(".env", "DB_PASSWORD='a\"b\\c/d e1'\nAPI_KEY=Zx81Kq02Lm93Np74Rs65Tv\n")]);
    project.check(r#"«a"b\c/d e1» {"p":"«a\"b\\c/d e1»"} ?p=«a%22b%5Cc%2Fd%20e1»"#);
    project.check("«Zx81Kq02Lm93Np74Rs»... [truncated]\n«Zx81Kq02Lm93Np74R»… Zx81Kq02");
}

#[test]
fn the_environment_counts_by_name() {
    let mut project = Project::new(&[]);
    let variables = [
        ("BILLING_API_KEY", "b1lling-k3y"),
        ("DATABASE_URL", "postgres://app:pa%24s-w0rd@db"),
        ("PWD", "/home/me/w0rk"),
        ("SSH_AUTH_SOCK", "/tmp/ssh-Xk3j9Qz1/agent.77"),
        ("INVOCATION", "9f8e7d6c5b4a39281706f5e4d3c2b1a0"),
    ];
    let source = SecretSource::Environment(variables.map(|(name, value)| (name.into(), value.into())).into());
    project.masker.learn(&source, &project.disk);
    project
        .check("«b1lling-k3y» «pa$s-w0rd» /home/me/w0rk /tmp/ssh-Xk3j9Qz1/agent.77 9f8e7d6c5b4a39281706f5e4d3c2b1a0");
}

#[test]
fn a_placeholder_is_a_stored_format() {
    let mut project = Project::new(&[(".env", "db.password=m4de-up.Va1ue")]);
    assert_eq!(project.mask("m4de-up.Va1ue"), "MASKED_DB_PASSWORD_vbjtbnkvhbbd");
}

#[test]
fn a_placeholder_with_no_value_is_refused_unless_the_file_holds_it() {
    let lost = "MASKED_TOKEN_bcdfghjkmnpq";
    let mut project = Project::new(&[(".env", "TOKEN=m4de-up.Va1ue"), ("manual.md", lost)]);
    let whole = project.mask("m4de-up.Va1ue");
    for placeholder in [lost, &whole[..whole.len() - 1]] {
        assert_eq!(project.restore("write", "content", placeholder).unwrap_err().unknown, [placeholder]);
    }
    assert_eq!(project.restore("write", "content", "MASKED_FIELD_names").unwrap(), "MASKED_FIELD_names");
    let call = MaskedCall {
        path: Some("manual.md".into()),
        arguments: vec![("content".into(), lost.into())],
        tool: "write".into(),
    };
    assert_eq!(project.masker.restore(&call, &project.disk).unwrap(), [lost]);
}
