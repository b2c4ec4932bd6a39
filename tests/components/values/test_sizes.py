from tests.components.values.reading import cases, found


@cases("""
    Specimen 6 x 4 cm; tumour 1.2 cm, 3 mm from the margin => 12
    Tumor size: 2.1 x 3.4 x 1 cm => 34
    Tumor size:⏎  Greatest dimension: 18 mm⏎  Additional dimensions: 12 x 9 mm => 18
    There is a 2.5 × 2.0 cm firm, tan-white mass, 1.0 cm from the deep margin. => 25
    A 1.2x3.4x5.6 cm hypoechoic mass. => 56
    The mass measures 9 mm x 1.4 cm. => 14
    Tumor size: 8 X 8 X. 1.5 cm. => 80
    Left upper lobe: 19 x 11 cm. tumor: 4 x 5 cm => 50
    The tumour measures 2,5 cm. => 25
    Invasive ductal carcinoma, grade 2, 1.15 cm. => 11.5
    A 14-mm invasive lobular carcinoma => 14
    The kidney measures 11 x 6 x 4 cm and holds a 3 cm tumor. => 30
    The mass now measures 3.5 cm, previously 5.6 cm. => 35
    Carcinoma is 2 mm from the inked margin. =>
    Tumor extends to within 0.1 cm of the capsule. =>
    Mass at 2 o'clock, 5 cm from the nipple. =>
    Rectal cancer at 8 cm from the anal verge. =>
    Depth of invasion: 4 mm. Tumor thickness: 3 mm. Melanoma, Breslow depth 1.2 mm. =>
    Largest metastatic tumor measures 2 mm. =>
    Received labeled "left breast mass" is a 6 x 4 x 2 cm piece of fatty tissue. =>
    The lumpectomy specimen measures 6 x 4 cm. A 1.5 cm lymph node. =>
    pT2: Tumor more than 2 cm but not more than 5 cm. Tumor 2 cm or less. =>
    Cancer follow-up, BP 120 mm Hg. =>
""")
def test_sizes(text, right):
    assert found(text, "size_mm") == right


@cases("""
    The tumour measures 1·8 cm. => 18
    The tumor measures 1 1/2 cm. => 15
    A 1¼ cm mass. => 12.5
    The tumor measures one and a half centimeters. => 15
    The lesion measures eight millimetres. => 8
    The mass measures 12 mm (TR) x 2.4 cm (AP) x 9 mm (CC). => 24
    The mass measures 3.5 (CC) by 2 (AP) cm. => 35
    The mass measures 4.2 cm long x 2 cm wide x 1 cm deep. => 42
    The tumor measures 2.0 cm in length by 3.1 cm in width. => 31
    Tumor measures 2.1*1.5*3.0 cm => 30
    The mass measures AP 5.2 x TR 3.1 x CC 4.0 cm. => 52
    The mass measures 4.2 AP x 3.1 TR x 5.0 CC cm. => 50
    The mass measures 2 cm anteroposteriorly, 3 cm transversely and 4.2 cm craniocaudally. => 42
    The mass measures 2.0 x 3.1 cm in the axial plane and 4.2 cm craniocaudally. => 42
    Invasive carcinoma.⏎Size (cm): 2.3⏎Lymph node.⏎Size: 9 mm => 23
    The tumour measures 23x15mm. => 23
    The tumor measures .8 cm. => 8
    Tumor size: at least 2.0 cm => >20
    The tumor has a diameter of 1. 3 cm. => 13
    Tumor size: 2 .5 x 1 .8 cm => 25
    The tumour is half a centimetre in diameter. => 5
    The tumor measures 2 point 5 cm. => 25
    The mass measures AP 2.1 cm, TR 3.3 cm, CC 4.0 cm. => 40
    The mass measures 2.1 (anteroposterior) x 4.4 (superior-inferior) cm. => 44
    The tumor measures 2.0 cm medial to lateral x 3.5 cm superior to inferior. => 35
    The tumor measures three by four centimeters. => 40
    The tumor measures four by three centimeters. => 40
    The mass measures 5.2 CC x 3.0 AP x 4.1 TV cm. => 52
    Invasive carcinoma, 2.4 cm diameter, 0.7 cm depth. => 24
    A tumor that fills the hilum, and the renal vein measuring 12.5 x 7.5 cm. => 125
    The mass measures 2.5 cm in short axis x 4.0 cm in long axis. => 40
""")
def test_notation(text, right):
    assert found(text, "size_mm") == right


@cases("""
    The nodule measures 8 mm (previously 5 mm). => 8
    The nodule measures 8 mm, previously measuring 5 mm. => 8
    The nodule measures 8 mm, up from 5 mm. => 8
    The nodule measures 8 mm, increased from 5 x 4 mm on 3/1/2020. => 8
    The mass measures 2.1 cm (was 3.4 cm). => 21
    The mass measures 2.1 cm versus 3.4 cm in March. => 21
    The mass measures 2.1 cm, compared to 3.4 cm previously. => 21
    The mass measures 2.1 cm (3.4 cm on the prior study). => 21
    The mass measures 2.1 cm (3.4 cm on 3/1/2020). => 21
    The mass previously measured 3.4 cm and now measures 2.1 cm. => 21
    The mass, which was 3.4 cm, is now 2.1 cm. => 21
    The previously seen 3.4 cm mass now measures 2.1 cm. => 21
    The lesion has shrunk from 34 x 20 mm to 21 x 10 mm. => 21
    The lesion has decreased from 34 to 21 mm. => 21
    The mass decreased to 2.1 cm from 3.4 cm. => 21
    The mass is 4 mm larger, at 22 mm. =>
    The mass has increased by 5 mm. =>
    The mass measured 3.4 cm in 2019 and measures 2.1 cm today. => 21
    Interval decrease in the mass from 3.4 cm to 2.1 cm. => 21
    The mass decreased in size, from 3.4 to 2.1 cm. => 21
    The mass (previously 3.4 cm) measures 2.1 cm. => 21
    The mass measures 2.1 cm, last measured 3.4 cm. => 21
    Mass 3.4 cm -> 2.1 cm. => 21
    The nodule is stable at 6 mm. => 6
    Mass 2.1 cm. It previously measured 3.4 cm. => 21
    The mass measures 2.1 cm. Previously, the mass measured 3.4 cm. => 21
    Liver lesion 32 mm -> 21 mm. => 21
    The nodule, 6 mm in 2019, is 11 mm on this study. => 11
    The lesion measures 12 mm (baseline 20 mm, nadir 10 mm). => 12
    The mass measures 1.9 cm, as against 2.7 cm in May. => 19
    The mass went from 2.2 cm to 3.0 cm. => 30
    The nodule has doubled from 4 mm to 8 mm. => 8
    The lesion has diminished from 19 mm to 12 mm. => 12
""")
def test_only_the_present_size_counts(text, right):
    assert found(text, "size_mm") == right


@cases("""
    Invasive carcinoma (2+2+3, 24 mitoses/10 HPF - visual area: 0.55mm). =>
    Mass at 10:00, 3 cm from the nipple, measuring 14 mm. => 14
    Breast mass, 2:00, 6 cmFN: invasive carcinoma. =>
    Mass 2 o'clock N+5 cm. =>
    Esophageal tumor at 35 cm from the incisors measuring 4 cm. => 40
    Tumor from 30 to 35 cm. =>
    Ovarian mass with a 12 mm endometrial stripe. =>
    Colon mass and 9 mm wall thickening. =>
    Mass causing 5 mm of midline shift. =>
    Pancreatic head mass; the duct is dilated to 8 mm. =>
    Tumour 5 cm from anal verge, 3 cm long. => 30
    Lesion, 3 cm cephalad to the carina. Carcinoma, 12 mm core length. No nodule above 4 mm. =>
    Histologic type: Adenocarcinoma⏎Grade: 2⏎Size ........ 8.6 x 7.0 cm => 86
    bx SCC cervix, G3, 6.8 cm. A 2.7 cm R tonsil primary. 5.5 cm of residual carcinoma => 68; 27; 55
    An ulcerated 3.1 mm nodular melanoma. =>
    Renal mass and a 4 mm stone. =>
    Lung cancer with a 15 mm subcarinal node. =>
    Nodules under 6 mm need no follow-up. =>
    For solid nodules 6-8 mm, CT at 6 months is recommended. =>
    A tumor with a diameter of 3 cm. => 30
    There is a mass in the kidney, which measures 11 cm. =>
    Tumour with extramural spread of 6 mm. =>
    The mass displaces the midline 8 mm to the left. =>
    Renal mass, with the aorta measuring 3.1 cm. =>
    Pancreatic head mass, CBD 12 mm. =>
    Mass, the pancreatic duct measures 6 mm. =>
    Mass causing hydronephrosis, renal pelvis 22 mm. =>
""")
def test_other_lengths_are_no_sizes(text, right):
    assert found(text, "size_mm") == right


@cases("""
    Invasive ductal carcinoma, 8 mm. Noninvasive ductal carcinoma in situ, 45 mm => 8; 45/in situ
    Invasive carcinoma, 8 mm, with non-invasive DCIS spanning 45 mm => 8; 45/in situ
    Invasive tumour size: 18 mm⏎Whole tumour size (DCIS + invasive): 35 mm => 18/stated; 35/whole
    Tumor Size: Greatest dimension of largest invasive focus (Millimeters): 18 mm => 18/stated
    Size of DCIS (mm): 40 => 40/in situ
    Maximum dimension of invasive tumour: 14 mm => 14/stated
""")
def test_details(text, right):
    assert found(text, "size_mm", details=True) == right
