use serde_json::json;
use toolflow::ledger::analytics::Statistics;

/// Version 1 of the stored format, with a torn record, one from before the period, and one from a later release.
const STORED: &str = r#"
{"v":1,"at":1000,"kind":"call","tools":["search"],"ok":true,"ms":10,"cost":0.25}
{"v":1,"at":1001,"kind":"call","tools":["sea
{"v":1,"at":1002,"kind":"call","tools":["search"],"ok":false,"ms":30,"cost":0.25}
{"v":1,"at":1003,"kind":"call","tools":["bash"],"ok":true,"ms":5}
{"v":1,"at":999,"kind":"call","tools":["bash"],"ok":true,"ms":5}
{"v":2,"at":1004,"kind":"call","tools":["bash"]}
{"v":1,"at":1007,"kind":"decision","tools":[],"strategy":"priority"}
{"v":1,"at":1005,"kind":"decision","tools":["search"],"strategy":"cost"}
{"v":1,"at":1008,"kind":"miss","tools":["fetch"]}
{"v":1,"at":1009,"kind":"mount","tools":["click"]}
{"v":1,"at":1006,"kind":"fallback","tools":["fetch"]}
"#;

#[test]
fn records_fold_and_a_bad_one_loses_only_itself() {
    for stored in [STORED.to_string(), STORED.replace('\n', "\r\n")] {
        let (first, rest) = stored.split_at(stored.find(r#"{"v":1,"at":1002"#).unwrap());
        let statistics = Statistics::default().with(first, 1000.0).with(rest, 1000.0);
        let tools = json!([
            { "name": "search", "calls": 2, "successRate": 0.5, "meanMs": 20.0, "cost": 0.5 },
            { "name": "bash", "calls": 1, "successRate": 1.0, "meanMs": 5.0, "cost": null },
        ]);
        assert_eq!(json!(statistics.tools), tools);
        assert_eq!((statistics.calls, statistics.decisions, statistics.misses, statistics.unreadable), (3, 2, 1, 2));
        assert_eq!(
            statistics.recent.iter().map(|record| record.at).collect::<Vec<_>>(),
            [1009.0, 1008.0, 1007.0, 1006.0, 1005.0]
        );
    }
}
