"""A source's sentence, a claim that quotes it, and what becomes of that claim.

`[` and `]` mark the quotation, where it is not the whole source.
"""

# The same figure in other words, or a bound that the source makes true.
QUOTED = """
Le musée reçoit plus de 500 visiteurs par an | Il reçoit plus de 500 visiteurs par an
The village lies 200 m below sea level | The village is 200 metres below sea level
The link carries 1 Gbps | The link carries 1,000 Mbit/s
The link carries 100 megabits per second | The link carries 100 Mbps
The output is 50,000 volts | The output is 50 kV
The tank holds 10 gallons | The tank holds 38 litres
The bank cut its rate by 50 bps, to 4.5% | The bank cut its rate by 0.5 percentage points
The plan costs $20 per month | The plan costs $20 a month
The plan costs $20 per month | The plan costs $240 per year
The plan has a monthly fee of $20 | The plan costs $20/month
It costs $15 per million tokens | It costs $0.015 per thousand tokens
There were 5 cases per 100,000 people | There were 50 cases per million people
The dose is 5 mg/kg/day | The dose is 5 mg per kg per day
The deal is worth US$40 million | The deal is worth $40m
The plant cost 500 million yen | The plant cost ¥500 million
The price is CAD 45 | The price is 45 Canadian dollars
The margin was −4.5% | The margin was -4.5%
The margin rose 4.5% | The margin moved +4.5%
The trial had three deaths | The trial had 3 deaths
The trial had 3 deaths | Three deaths occurred in the trial
The trial cost 5.2 million dollars | The trial cost five million dollars
About 20% of adults smoke | One in five adults smoke
It ranked second of all models | It ranked 2nd of all models
Revenue peaked in the third quarter of 2023 | Revenue peaked in Q3 2023
It was built in 300 BCE | It was built in 300 BC
The show starts at 21:30 | The show starts at 9:30 pm
It requires Python 3.11 or later | It needs Python 3.11+
It was fixed in v2.4.1 | It was fixed in version 2.4.1
GPT-4 scored 86.4% | GPT-4 reached 86%
In Berlin 45 people were arrested | Police arrested 45 people in Berlin
The zoo has 450 staff | The zoo has [450 staff](https://x.example)
The timeout is 30 seconds | The timeout is `30` seconds
150 people came in 40 buses | More than 100 people came
Only 640 otters remain | Fewer than 1,000 otters remain
More than 500 otters remain | Over 500 otters remain
No more than 500 otters remain | At most 500 otters remain
The zoo opened in 1988 | The zoo opened after 1950
The zoo opened on 5 March 1988 | The zoo opened before April 1988
The walk is 10 miles | The walk is under 20 km
The walk is 5 to 10 km | The walk is 5–10 km
The sample weighed 1.250 kg | The sample weighed 1250 g
The model has an accuracy of 0.66 | The model has 66% accuracy
The car does 100 km per hour | The car does 100 km/h
Der Umsatz war nicht mehr als 800 000 Euro | **(2)** Der Umsatz war höchstens 800.000 Euro
Der Betrag ist 1 200 Euro im Jahr | Der Betrag ist jährlich 1.200 €
Die Frist beträgt drei Monate | Eine Frist von 3 Monaten gilt
Die Stadt hat 350 Häuser | Es gibt 350 Häuser in der Stadt
Es sind höchstens 40 Tage | Es sind bis zu 40 Tage
The zoo has a budget of 1,250 euros | Der Zoo hat ein Budget von 1.250 Euro
共有150人参加会议 | 超过100人参加会议
事故造成三人死亡 | 事故造成3人死亡
每月收费20元 | 收费为20元/月
公司收入为1.2亿元 | 公司收入达到12000万元
The firm earned $5 million in 2022 and $7 million in 2023 | In 2023 the firm earned $7 million
Ada scores 86% on the test, while Bob scores 79% and Cy 68% | Cy scores 68% on the test
Revenue rose 12% to $4.2 billion | Revenue grew by 12%
The dose is 10 mg twice daily | The dose is 20 mg per day
Die Dosis ist zweimal täglich 10 mg | Die Dosis ist 10 mg zweimal täglich
Die Dosis ist täglich zweimal 10 mg | Die Dosis ist zweimal täglich 10 mg
Take a three times daily dose of 5 mg | Take 5 mg three times daily
It changed twice; annual fees are $20 | Annual fees are $20
The round amounts to $5 million | The round raised $5 million
The storm hit two to three million people | The storm hit 2–3 million people
公司收入为1亿2000万元 | 公司收入达到1.2亿元
The merger will not [lead to job losses] | The merger won't lead to job losses
Штраф составляет от пяти до десяти тысяч рублей | Штраф составляет не менее 5 000 рублей
这是一个很好的模型 | 一般来说这个模型很好
"""

# It cannot be compared, so it is not `quoted`. It may be true, so nothing is found against it.
CITED = """
The firm earned $5 million in 2022 and $7 million in 2023 | The firm earned $5 million in 2023
The rate fell from 7.2% in 2019 to 5.1% in 2023 | The rate was 5.1% in 2019 and 7.2% in 2023
Mortality was 11.3% with the drug and 14.8% with placebo | Mortality was 14.8% with the drug
Ada scores 86% on the test, while Bob scores 79% and Cy 68% | Bob scores 86% on the test
The firm, founded in 1998, moved to Austin in 2012 | The firm was founded in 2012
Выручка составила 120 млрд рублей, а прибыль 95 млрд рублей | Прибыль составила 120 млрд рублей
事故造成3人死亡、12人受伤 | 事故造成12人死亡
Revenue rose 12% to $4.2 billion | Revenue fell 12% to $4.2 billion
Revenue rose 12% in the year | Revenue rose to 12% in the year
Выручка выросла на 18% | Выручка выросла до 18%
产值比上年增长5.2% | 产值比上年下降5.2%
Sales were 40 million in 2024, up 8% on the previous year | Sales were up 8% on 2023
Sales were 5 million in 2024, up from 4 million the previous year | Sales were 4 million in 2023
Die Dosis ist 2-mal täglich 10 mg | Die Dosis ist zweimal täglich 10 mg
2024年营收同比增长8% | 营收比2023年增长8%
Firms with fewer than 50 staff are exempt from the rule | The rule binds firms with 50 or more staff
Steuerfrei sind Einnahmen bis zu 3 000 Euro | Einnahmen über 3.000 Euro sind steuerpflichtig
The warranty lasts a year | The warranty lasts a month
The merger will not [lead to job losses] | The merger will lead to job losses
公司今年将不[会裁员和关闭工厂] | 公司今年会裁员和关闭工厂
Arsenal beat Leeds 3-1 at home | Arsenal beat Leeds 1-3 at home
The rent is 900 euros net | The rent is 900 euros gross
The lake is 5 km long | The lake is 5 km wide
Sales grew 4% month on month | Sales grew 4% year on year
The village lies 200 m below sea level | The village lies 200 m above sea level
Le conseil compte douze membres élus | Le conseil compte quinze membres élus
Le musée reçoit moins de 500 visiteurs | Le musée reçoit plus de 500 visiteurs
Le billet coûte 20 euros par mois | Le billet coûte 20 euros par an
El puente mide cuarenta metros de largo | El puente mide sesenta metros de largo
The barn holds 50 bushels | The barn holds 50 barrels
The dose was 20 mSv | The dose was 20 µSv
The dose is 5 mg/kg | The dose is 5 mg
The dose is [5 mg]/kg | The dose is 5 mg
The dose is 5 mg | The dose is 5 mg per day
Glucose was 90 mg per patient | Glucose was 90 mg
Unemployment rose by 2 percentage points | Unemployment rose by 2%
The deal is worth $40 million | The deal is worth AU$40 million
The deal is worth $40 million CAD | The deal is worth $40 million
The fund returned 12.5% | The fund returned -12.5%
The fund changed by -12.5% | The fund fell 12.5%
The sample weighed 1.250 kg | The sample weighed 1,250 kg
Fewer than [500 otters remain] | 500 otters remain
500 otters remain | More than 500 otters remain
The limit is 300 otters | The limit is up to 500 otters
It must not be more than 500 otters | It is at most 500 otters
The zoo was open until 2004 | The zoo was open since 2004
The zoo opened in 1988 | The zoo opened before 1988
The zoo was finished in 2018 | The zoo was finished by 2020
It requires Python 3.11 | It requires Python 3.1
The model is GPT-4 | The model is Claude-4
It was fixed in version 2.4.1 | It was fixed in version 2.7.3
Revenue peaked in FY2023 | Revenue peaked in FY2021
The model runs on an A100 | The model runs on an H100
The rule is in § 35a | The rule is in § 35b
The church was built by Henry VII | The church was built by Henry VIII
Sales of fish doubled | Sales of fish tripled
Hundreds of otters came | Thousands of otters came
A third of the keepers agreed | Half of the keepers agreed
The show starts at 9:30 pm CET | The show starts at 9:30 pm UTC
The zoo opened in May | The zoo opened in March
The trial had 3 deaths and 8 injuries | The trial had 8 deaths
Twelve studies found harm | One study found harm
The zoo has 40 keepers | The zoo has 3 pools with keepers
Set max_tokens to 8192 here | Set `max_tokens: 4096` here
The level was 420 in the north | The level was 420 ppm in the north
[The revenue was 12 million]. Costs were 15 million | The revenue was 15 million
The tank holds 40 cubic feet | The tank holds 40 cubic metres
The ticket cost $40 | The ticket cost MX$40
The error is ±5% | The error is 5%
The zoo grew in early 2023 | The zoo grew in late 2023
The odds are 3:1 for it | The odds are 1:3 for it
The rate rose by 5% | The rate rose to 5%
Take it twice a day | Take it twice a week
The effect had p < 0.001 | The effect had p < 0.05
The fee is 36 100 euros | The fee is 100 euros
Wer mehr als 1 000 Euro verdient, zahlt | Bis zu 1.000 Euro sind steuerfrei
Es gab drei Tote | Es gab einen Toten
Der Umsatz hat sich verdoppelt | Der Umsatz ist dreimal so hoch
剂量为5毫克/千克 | 剂量为5毫克
"""

# Both cannot be true.
MISMATCH = """
The site emits 40 tonnes of CO2 yearly | The site emits 40 tonnes of CO2 daily
The dose is 10 mg twice daily | The dose is 10 mg once daily
The dose is 10 mg six times daily | The dose is 10 mg five times daily
The round amounts to $5 million | The round raised $50 million
公司收入增长达到5% | 公司收入增长50%
Sales were $5 million in 2024, up 10% on the previous year | Sales were $5 million in 2023
Firms with fewer than 50 staff are exempt | Firms with at least 50 staff are exempt
Fewer than 50 people died in the flood | At least 80 people were killed in the flood
Notice is due not later than 72 hours after | Notice is due no earlier than 72 hours after
The water was kept at 40 °F | The water was kept at 40 °C
The link carries 100 Mbps | The link carries 100 Gbps
The link carries 100 Mbps | The link carries 100 MB/s
The level was 420 ppm | The level was 420 ppb
It draws 500 mA | It draws 500 A
It does 40 TFLOPS | It does 40 PFLOPS
The pressure was 30 psi | The pressure was 30 bar
It draws 5 mW | It draws 5 MW
The dose is 50 mg per day | The dose is 50 mg per hour
The plan has a monthly fee of $20 | The plan has an annual fee of $20
It costs $15 per million tokens | It costs $15 per thousand tokens
Glucose was 90 mg/dL | Glucose was 90 mg/L
The deal is worth US$40 million | The deal is worth AU$40 million
The plant cost 500 million yen | The plant cost 500 million yuan
The price is SEK 45 | The price is NOK 45
The price is €45 | The price is $45
The margin was -4.5% | The margin was +4.5%
Fewer than 500 otters remain | More than 500 otters remain
Fewer than [500 otters remain] | More than 500 otters remain
Up to 40% of users churn | At least 40% of users churn
The effect was weak (p > 0.05) | The effect had p < 0.05
150 people came | More than 1,500 people came
50 people came | Nearly 100 came
The zoo opened in 2000 | The zoo opened before 1999
The zoo opened on 11 June 2019 | The zoo opened after June 13, 2019
The trial had 3 deaths | The trial had 8 deaths
The trial had three deaths | The trial had eight deaths
The cluster has 8,000 GPUs | The cluster has 8 GPUs
It is 3 times faster | It is 8 times faster
The trial cost 2 million dollars | The trial cost five million dollars
In Berlin 45 people were arrested | In Berlin 450 people were arrested
The model reached MMLU 86.4 in tests | The model reached MMLU 68.4 in tests
Revenue peaked in Q3 2023 | Revenue peaked in Q1 2023
It was built in 300 BC | It was built in 300 AD
It starts at 9:30 am | It starts at 9:30 pm
The zoo has 450 staff | The zoo has [900 staff](https://x.example)
The timeout is 30 seconds | The timeout is `300` seconds
The zoo lies at 40° N | The zoo lies at 40° S
Es gab drei Tote | Es gab acht Tote
Die Gebühr ist 20 Euro pro Monat | Die Gebühr ist 20 Euro pro Jahr
Es sind mindestens 40 Tage | Es sind höchstens 40 Tage
事故造成3人死亡 | 事故造成8人死亡
不到500人参加 | 超过500人参加
每月收费20元 | 每年收费20元
"""


def pairs(table):
    return [tuple(line.split(" | ")) for line in table.strip().splitlines()]
