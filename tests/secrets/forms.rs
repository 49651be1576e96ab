//! Secrets that no file has named.

use fastrand::Rng;
use toolflow::secrets::RULES;

use super::{Project, fill};

const TRIES: u64 = 20;

fn check_all<'a>(examples: impl IntoIterator<Item = &'a str>) {
    let mut wrong = Vec::new();
    for example in examples {
        let mut misses = (0..TRIES).filter_map(|seed| {
            let expected = fill(example, &mut Rng::with_seed(seed));
            let marked = Project::new(&[]).marked(&expected.replace(['«', '»'], ""));
            (marked != expected).then(|| format!("{expected}\n  gave {marked}"))
        });
        wrong.extend(misses.next());
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_rule_has_examples_and_they_hold() {
    for rule in RULES.split("\n\n").skip(1) {
        assert!(rule.contains("\n  + ") && rule.contains("\n  - "), "{rule}");
    }
    check_all(RULES.lines().filter_map(|line| line.strip_prefix("  + ").or(line.strip_prefix("  - "))));
}

#[test]
fn a_literal_given_to_a_secrets_name() {
    check_all([
        "aws_secret_access_key = «{base64 40}»",
        r#"{"client_secret":"«{mixed 32}»","client_id":"{mixed 32}"}"#,
        r#"body: "{\"access_token\": \"«{hex 40}»\"}""#,
        "curl -H 'X-Api-Key: «{hex 32}»' https://example.test/a?token=«{mixed 24}»&page=2",
        "deploy --api-token «{mixed 24}» --password-file ./{mixed 24}",
        "Server=db;User Id=app;Password=«{mixed 20}»;",
        "      - MYSQL_ROOT_PASSWORD=«summer2031»",
        "const apiKey = process.env.BILLING_API_KEY;",
        "const password = await readPassword(prompt);",
        "token = base64UrlEncode2(sha256Of(body))",
        "accessToken: oauth2AccessTokenV2,",
        r#"const TOKEN_HEADER = "x-access-token"; password: "password123""#,
        "password_hash = '{hex 64}'; cache_key = '{hex 32}'; key: {hex 40}",
        "API_KEY=your-api-key-here MAX_TOKENS=100000000 TOKEN=${{ secrets.TOKEN }}",
        "commit {hex 40}\nintegrity sha512-{base64 86}==\nid: {hex 8}-{hex 4}-4{hex 3}-a{hex 3}-{hex 12}",
    ]);
}

#[test]
fn a_private_key_however_it_is_shown() {
    check_all([
        "-----BEGIN RSA {KEY}-----\n«{base64 64}»\n«{base64 64}»\n«Ab{base64 4}==»\n-----END RSA {KEY}-----\nnext",
        "-----BEGIN {KEY}-----\r\n«{base64 64}»\r\n«{base64 30}»\r\n-----END {KEY}-----\r\n",
        r#"{"private_key": "-----BEGIN {KEY}-----\n«{base64 64}»\n«Qm{base64 6}»\n-----END {KEY}-----\n", "a": 1}"#,
        "+-----BEGIN EC {KEY}-----\n+«{base64 64}»\n+«x{base64 7}»\n+-----END EC {KEY}-----",
        "tls/a.pem:1:-----BEGIN {KEY}-----\ntls/a.pem-2-«{base64 64}»\ntls/a.pem-3-«x{base64 7}»\ntls/a.pem-4------END {KEY}-----",
        "  key: |\n    -----BEGIN OPENSSH {KEY}-----\n    «{base64 70}»\n    «{base64 70}»\nport: 22",
        "-----BEGIN {KEY}----- «{base64 64}» «{base64 64}» «x{base64 7}» -----END {KEY}-----",
        "-----BEGIN RSA {KEY}-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,{hex 32}\n\n«{base64 64}»\n",
        "-----BEGIN PGP {KEY} BLOCK-----\n\n«{base64 64}»\n«x{base64 7}»\n«=x{base64 3}»\n-----END PGP {KEY} BLOCK-----",
        "-----BEGIN {KEY}-----\n\x1b[0;32m«{base64 64}»\x1b[m\n\x1b[0;32m-----END {KEY}-----",
        "$ tail -3 id\n«{base64 70}»\n«x{base64 7}»\n-----END OPENSSH {KEY}-----",
        "-----BEGIN CERTIFICATE-----\n{base64 64}\n-----END CERTIFICATE-----",
        "-----BEGIN PUBLIC KEY-----\n{base64 64}\n-----END PUBLIC KEY-----",
        "const HEAD = \"-----BEGIN {KEY}-----\";\nconst TAIL = \"-----END {KEY}-----\";",
        "if pem.startswith('-----BEGIN {KEY}-----'):\n    return load(pem)\nsha = '{hex 64}'",
        "KEY=\"-----BEGIN {KEY}-----\\nyour key here\\n-----END {KEY}-----\"",
    ]);
}

#[test]
fn a_secret_that_shows_its_form_once_is_masked_everywhere() {
    let mut project = Project::new(&[]);
    project.check("login «tr0ub4dor» failed for mysql://app:«tr0ub4dor»@db");
    project.check("«tr0ub4dor»");
}

#[test]
fn the_user_adds_patterns_and_exempts_names_and_paths() {
    let secrets = serde_json::json!({
        "patterns": [r"acme_\d{6}", r"(?i)pin (\d{4})$"],
        "ignoreNames": ["jwt", "DEMO_URL", "DEMO_PASSWORD"],
        "ignorePaths": ["fixtures"],
    });
    let env = "DEMO_URL=redis://:op3n-s3same@db\nDEMO_PASSWORD=kn0wn-to-all\n";
    let files = [(".env", env), ("fixtures/.env", "TOKEN=f1xture-only\n"), ("conf/live.cfg", "password: l1ve-w1re")];
    let settings = serde_json::json!({ "secrets": secrets, "guard": { "protect": ["conf"] } });
    let mut project = Project::with(settings, &files);
    project.check("«acme_123456» acme_12 PIN «4711»\r\n«l1ve-w1re» f1xture-only");
    project.check(env);
    project.check(&fill("eyJhbGciOiJIUzI1NiJ9.eyJ{mixed 40}.{mixed 43}", &mut Rng::with_seed(1)));

    let (_, problems) = toolflow::config::read(serde_json::json!({ "secrets": { "patterns": ["(", "a*"] } }));
    assert!(problems[0].contains("patterns[0]") && problems[1].ends_with("it matches empty text"), "{problems:?}");
}
