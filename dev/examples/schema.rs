//! Prints the JSON Schema of the settings. `npm run build` saves it as settings.schema.json.

fn main() {
    print!("{}", toolflow::config::schema());
}
