from ocpipe.pipeline.layout import Layout
from tests.components.values.reading import cases, find_values, found


@cases("""
    Metastatic carcinoma in 2/14 axillary nodes => 2; 14
    Metastatic carcinoma in two of fourteen lymph nodes (2/14). => 2; 14
    Twenty-one lymph nodes, negative for tumor. => 0; 21
    No tumor in three sentinel nodes. => 0; 3
    Fifteen lymph nodes are free. of metastatic carcinoma. => 0; 15
    Three of three lymph nodes are negative for carcinoma. => 0; 3
    3/3 sentinel nodes negative => 0; 3
    None of 12 lymph nodes is involved. => 0; 12
    Multiple (4 of 19) axillary lymph nodes are positive. => 4; 19
    Two lymph nodes positive for carcinoma. => 2
    Number of lymph nodes examined: 12⏎Number involved: 3 => 12; 3
    LYMPH NODES POSITIVE: 0. LYMPH NODES EXAMINED: 2. => 0; 2
    Two (of 3) sentinel lymph nodes are positive. => 2; 3
    Carcinoma in seven of eight lymph nodes. With extension (7/8). => 7; 8
    Fourteen lymph nodes were removed with one positive. => 1; 14
    Metastases in lymph nodes (No IV/XIX) => 4; 19
    pN2a: Metastasis in 4 to 9 axillary lymph nodes =>
    node-negative breast cancer => 0
    Regional Lymph Node Status: All regional lymph nodes negative for tumor⏎Number of Lymph Nodes Examined: 4 => 0; 4
    Isolated tumor cells in one of two lymph nodes. => 0; 2
    Level 2 lymph node, negative for tumor. Sentinel node biopsy on 3/12. =>
    Lymph node biopsy 3/12/2019. Nodes stained with AE1/3. Grade 2/3. =>
    Carcinoma in 3 of 12 cores. Pain 2/10. Four lymph nodes are submitted. =>
    Sentinel node biopsy. ER+ (8/8) =>
    Nodes: ER positive (7/8), PR 6/8 =>
    Number of lymph node(s) involved:: 13. Number of lymph node(s) examined:: 40. => 13; 40
    The nodes are entirely submitted as follows: 20: one bisected node. =>
    Single lymph node negative for metastatic tumor. => 0; 1
    Number of Lymph Nodes with Tumor: At least 3 => >3
    Number of Lymph Nodes with Isolated Tumor Cells: 2⏎Number of negative nodes: 9 =>
    Number of Lymph Nodes Examined: Cannot be determined⏎2. Liver: benign =>
    Total nodes: 18⏎Positive nodes: 3 => 18; 3
    No. of lymph nodes present: 18⏎No. of nodes involved: 3 => 18; 3
    Number of lymph nodes examined    12⏎Number of positive lymph nodes    2 => 12; 2
    Lymph nodes examined | 12⏎Lymph nodes positive | 2 => 12; 2
    Lymph nodes (positive/total): 2/14 => 2; 14
    Lymph nodes total/involved: 14/2 => 2; 14
    Lymph nodes | Examined | Positive⏎Left pelvic | 9 | 1⏎Right pelvic | 7 | 0 => 9; 1; 7; 0
    Eleven of twelve lymph nodes are negative for carcinoma. => 12
    Negative for carcinoma in 11 of 12 lymph nodes. => 12
    Fourteen lymph nodes are benign, with the exception of one. => 14
    Apart from one, all 12 lymph nodes are free of tumor. => 12
    12 lymph nodes are negative, but one shows a micrometastasis. => 12
    Two lymph nodes, one of which contains metastatic carcinoma => 1; 2
    Lymph nodes, pelvic: no evidence of malignancy (4/4). => 0; 4
    Two lymph nodes grossly involved by tumor. =>
    Apical node negative. =>
    Two of three nodes contained melanoma. => 2; 3
    Lymph nodes: fourteen, all negative => 0; 14
    They took out 11 lymph nodes and none had cancer. => 0; 11
    Lymph nodes: Number involved 2; number examined 19 => 2; 19
    RP nodes, R-ICE x2 (12/1, 12/22) =>
    Sentinel node, biopsy: -ONE LYMPH NODE, NEGATIVE FOR CARCINOMA => 0; 1
    Nodes. Lesser curvature: uninvolved (0/7). Celiac trunk: uninvolved (0/1). => 0; 7; 0; 1
    G2, pT3, pN1 6/15, R0 => 6; 15
    Six possible lymph nodes are unremarkable. =>
    No regional lymph node metastasis (based on four Delphian lymph nodes). =>
    Carcinoma in 3 hilar lymph nodes. Adrenal gland, no tumor. => 3
    Number of Lymph Nodes with Macrometastases (greater than 2 mm): 1 => 1
    No. of lymph nodes: 25⏎No. of positive nodes: 6 => 25; 6
    Number of Lymph Nodes Examined: More than 12 => >12
""")
def test_nodes(text, right):
    assert found(text, "nodes") == right


@cases("""
    Sentinel node, excision: Metastatic carcinoma. => 1/single
    Level 8 lymph node: Reactive lymph node, negative for malignancy. => 0/single
    Lymph nodes, dissection: Metastatic carcinoma. =>
    Lymph node, biopsy: Benign adipose tissue. =>
    Lymph node metastasis: negative =>
    Carcinoma in 3 of 48 cervical nodes (1/11 upper, 2/37 lower). => 3; 1/breakdown; 2/breakdown
    Total lymph nodes: 2/14 => 2/total
    Nodes, including the prior sentinel biopsy: 3/16 => 3/running total
""")
def test_what_a_count_covers(text, right):
    assert found(text, "nodes_positive", details=True) == right


def test_a_count_names_its_group_of_nodes():
    text = "Lymph nodes: 0/9. Left level II nodes: 0/2. Cloquet: 0/2. Number of nodes with macrometastases: 0"
    values = [value for value in find_values(Layout(text), None) if value.kind == "nodes_positive"]
    assert [value.group for value in values] == [None, "left level ii", "cloquet", "macrometasta"]
