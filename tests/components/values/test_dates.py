from tests.components.values.reading import cases, found


@cases("""
    on 1/28/09 and 2019-03-04 => 2009-01-28; 2019-03-04
    March 3, 2009; 3rd of March 2009; 03-Mar-2009 => 2009-03-03; 2009-03-03; 2009-03-03
    January of 2010; 4/2018 => 2010-01; 2018-04
    25/03/2019 and 03/04/2019 => 2019-03-25; 2019-04-03
    Left breast cancer 2012; new right breast cancer 2019 => 2012; 2019
    tamoxifen from 2012-2017 => 2012; 2017
    three years ago; 5 months ago; two weeks ago; 4 days ago => 2018; 2020-10; 2021-02; 2021-02-28
    yesterday, last year, last month, last October, in July of last year => 2021-03-03; 2020; 2021-02; 2020-10; 2020-07
    She will return in 6 months. Surgery is scheduled on April 2. => 2021-09; 2021-04-02
    Surgery was on December 2. => 2020-12-02
    She may need 2000 mg, dose of 2000 cGy, at 1930, AJCC (2010), 2/30/2019, over the last year =>
    Sections from 10/11/12 o'clock. =>
    BP 120/80, GCS 4/5/16. =>
    Seen in 1950 of the reads. =>
    The PSA fell from 2010 to 1990 ng/mL. =>
    Follow-up at 3/6/12 months. =>
    Lymph node groups 5/6/12 are negative. =>
    Scans are due at months 3/6/12. =>
""")
def test_dates(text, right):
    assert found(text, "date") == right


@cases("""
    17-Jun-2019; 17-Jun-19; 17Jun19; 17 Jun 19 => 2019-06-17; 2019-06-17; 2019-06-17; 2019-06-17
    2019/6/17; 2019 Jun 17; Jun. 17, 2019; June 17th 2019 => 2019-06-17; 2019-06-17; 2019-06-17; 2019-06-17
    17.06.19; 17-06-19; on 6-17-19; 17. June 2019 => 2019-06-17; 2019-06-17; 2019-06-17; 2019-06-17
    June, 2019; Jun '19; 2019.6; 2019-06; Jun-2019; 06.2019 => 2019-06; 2019-06; 2019-06; 2019-06; 2019-06; 2019-06
    2019-06-17T10:15:00; 6/17/2019 10:15 => 2019-06-17; 2019-06-17
    summer 2019; started letrozole 2018; CABG (2010)⏎2012 mastectomy => 2019; 2018; 2010; 2012
    [**2151-7-16**]; [**3-/2148**]; [**7-16**]; [**Telephone/Fax (1) 1999**] => 2151-07-16; 2148-03
    Seen on 17-Jun, and on 2/20. Started in 5/19. => 2020-06-17; 2021-02-20; 2019-05
    Tumor is present in 2/14. Pain is 3/10, on 2/3 of the slides. =>
    Gleason 3/4/10. Protocol 2011-05. CA-125 of 2010. =>
    Seen 3/12/2148, and before that in 2145; Sep3,2020 => 2148-03-12; 2145; 2020-09-03
    HPV 6/11/16; exons 9/11/13; levels 2/3/10; 5/10/15 mg; T10/11/12; weeks 1/4/12; days 1/8/15/22 =>
    Phone 555-2019; S19-2015; version 1.2.10; in 2000 patients; Room 2015; lot 20190617; 1950-2000 mg =>
    Biopsy on 3 / 14 / 2021. => 2021-03-14
    Biopsy on 14.iii.2021. => 2021-03-14
    Biopsy on 1\\14\\2020. => 2020-01-14
    Biopsy on the fourteenth of March 2021. => 2021-03-14
    Biopsy on March third, 2021. => 2021-03-03
    Biopsy on 03/14/2021at noon. => 2021-03-14
    Biopsy on 2021MAR14. => 2021-03-14
    Biopsy on Aug/07/2018. => 2018-08-07
    Biopsy on the 19th day of November, 2022. => 2022-11-19
""")
def test_forms(text, right):
    assert found(text, "date") == right


@cases("""
    4/2/2019 - 7/5/2020 erlotinib => 2019-04-02; 2020-07-05
    TCHP x6 5/17/21-8/30/21 => 2021-05-17; 2021-08-30
    RT 4/2014-5/2014 => 2014-04; 2014-05
    12/19 to 1/23/2019 => 2018-12-19; 2019-01-23
    19/3-23/4/2019 => 2019-03-19; 2019-04-23
    9-13/03/2012 => 2012-03-09; 2012-03-13
    March 9 – April 13, 2012 => 2012-03-09; 2012-04-13
    from 9 March to 13 April 2012 => 2012-03-09; 2012-04-13
    9th to 13th March 2012 => 2012-03-09; 2012-03-13
    Nov-Feb 2019 => 2018-11; 2019-02
    March 2019-June 2019 => 2019-03; 2019-06
    Tamoxifen 2012-17; letrozole 2017–present => 2012; 2017; 2017
    2019-03-04-2019-05-06; 04-03-2019-25-05-2019 => 2019-03-04; 2019-05-06; 2019-03-04; 2019-05-25
    Radiation 3/19-23/2019. => 2019-03-19; 2019-03-23
    Radiation 2019-03-19/2019-04-23. => 2019-03-19; 2019-04-23
    Infusions on March 3, 10 and 17, 2021. => 2021-03-03; 2021-03-10; 2021-03-17
    Chemotherapy in May/June 2018. => 2018-05; 2018-06
    Treated in 2018/2019. => 2018; 2019
""")
def test_ranges(text, right):
    assert found(text, "date") == right


@cases("""
    Seen 4 March 2019 (04/03/2019) and 05/06/2019 => 2019-03-04; 2019-03-04; 2019-06-05
    Date (DD-MM-YYYY): 05-11-2020 => 2020-11-05
    Reported: 12/04/2019⏎Collected 9 April 2019 => 2019-04-12; 2019-04-09
    03.04.2019 => 2019-04-03
    03.04.2019 and 03.25.2019 => 2019-03-04; 2019-03-25
    Date (yy/mm/dd): 19/04/02 => 2019-04-02
    Dates are day/month/year. Biopsy 02/03/2020. => 2020-03-02
    Biopsy (D/M/Y) 2/3/2020. => 2020-03-02
""")
def test_order(text, right):
    assert found(text, "date") == right


@cases("""
    Collected: 01/21/2020 Received: 01/22/2020 => 2020-01-21/collected; 2020-01-22/received
    Date of Procedure: 1/21/20⏎Reported on 1/25/20 => 2020-01-21/collected; 2020-01-25/reported
    Collection Date/Time | 21-Jan-2020 => 2020-01-21/collected
    Admission Date: 1/2/20  Discharge Date: 1/9/20 => 2020-01-02/admitted; 2020-01-09/discharged
    Principal Date........20110301 1015⏎DOB 01/21/23 => 2011-03-01/note; 1923-01-21/birth
    She received 1/2/20 a dose. Start date: 1/9/20 => 2020-01-02; 2020-01-09
""")
def test_labels(text, right):
    assert found(text, "date", details=True) == right


def test_relative_dates_need_a_date_to_count_from():
    assert found("Diagnosed two years ago.", "date", written=None) == ""
    text = "DOB: 04/01/1960\nDate of service: 2015-06-01\nDiagnosed two years ago."
    assert found(text, "date", written=None, details=True) == "1960-04-01/birth; 2015-06-01/note; 2013/relative"
