use fastrand::Rng;

use super::{Project, fill};

const LINE_ENDS: [&str; 3] = ["\n", "\r\n", "\r"];

/// Whole, and cut anywhere into two results, as a read with an offset or a truncated log would be.
#[test]
fn masking_and_restoring_gives_the_same_bytes() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let end = rng.choice(LINE_ENDS).unwrap();
        let values =
            ["{mixed 14}", "é\"$x {hex 9}", "{hex 32}", "{base64 64}", "ghp_{mixed 36}"].map(|it| fill(it, rng));
        let [password, odd, hex, key_line, token] = &values;
        let key = fill(&format!("-----BEGIN {{KEY}}-----{end}{key_line}{end}-----END {{KEY}}-----"), rng);
        let env =
            format!("A_PASSWORD={password}{end}B_SECRET='{odd}'{end}TOKEN={hex}{end}LONGER_TOKEN={hex}{password}{end}");
        let mut project = Project::new(&[(".env", &env), ("id_rsa", &key), (".npmrc", token)]);

        let others =
            [end, " ", "=", "'", "é", "日本", "\\n", "db://u:", "@h", "MASKED_", "_", "Bearer ", "token: ", &key];
        let mut piece =
            |_| if rng.bool() { rng.choice(&values).unwrap().as_str() } else { rng.choice(others).unwrap() };
        let text: String = (0..30).map(&mut piece).collect();
        let cut = text.floor_char_boundary(rng.usize(..text.len()));
        for parts in [&[&*text][..], &[&text[..cut], &text[cut..]]] {
            let masked: Vec<_> = parts.iter().map(|part| project.mask(part)).collect();
            assert!(!values.iter().any(|value| masked.iter().any(|it| it.contains(value))), "seed {seed}: {masked:?}");
            assert_eq!(masked.concat().matches(end).count(), text.matches(end).count(), "seed {seed}");
            assert_eq!(project.restore("write", "content", &masked.concat()).as_ref(), Ok(&text), "seed {seed}");
            let again = project.mask(&masked.concat());
            assert_eq!(project.restore("write", "content", &again).as_ref(), Ok(&text), "seed {seed}, masked twice");
        }
    }
}
