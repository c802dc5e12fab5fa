# What the starters' cards say beside their settings and scores.
all:
  language: [en]
  topics:
    [overall, price, quality, service, delivery, packaging, comfort, cleanliness, location, food, atmosphere, design, size,
     ease of use, performance, durability, reliability, speed, features, noise, safety, content, communication, choice]
  data_name: Public review corpora and model-labelled reviews
  data_credit: >-
    The training splits of MAMS (Jiang et al. 2019), SemEval (Pontiki et al. 2014 and 2016), ACOS laptops (Cai et al. 2021), MEMD
    restaurants, DMASTE and OATS, less any sentence of their validation or test splits. Real reviews of seventeen subjects, from public
    collections, with model-labelled results. The topics of DMASTE's triplets, and the results for a sample of its unlabelled Amazon
    reviews, are model-labelled too. The other texts were written and labelled by a language model. The syntax head's targets are
    model-labelled, by spaCy's en_core_web_sm. Never trained on: the insurance, software and airline-seat reviews, the app reviews and
    forum sentences that measure requests, M-ABSA's phone and course reviews, DMASTE's grocery and pet reviews, the device and
    service reviews collected by Wang et al. 2024, and ARTS (Xing et al. 2020).
  data_terms: >-
    MAMS, the model-written texts and the base model are under Apache-2.0. DMASTE's repository is under the MIT licence and asks for
    citation; it states no terms for the Amazon reviews' text. Most collections of the real reviews state no terms. ACOS and OATS
    state no terms and ask for citation. MEMD states no terms. The copies of the SemEval data state no terms, and SemEval's own may
    apply.
  limits:
    - The validation sets served to choose its settings, so expect less on a new subject.
    - The real reviews that it is measured on are model-labelled, by the same guide as those that it learned from.
    - Its training data holds sentences of the validation splits of ASTE, ASQP, ACOS restaurants and MAMS by topic.
large:
  limits:
    - It knows only English. It takes any topic's name, and those listed are only its defaults.
english:
  data_credit: >-
    It goes on from the starter of release 0.2, which also learned from Twitter (Dong et al. 2014), and it learns the large
    starter's results on further real reviews.
  data_terms: Twitter states no terms.
  limits:
    - It knows only English. It takes any topic's name, and those listed are only its defaults.
multilingual:
  language: [en, ar, cs, da, de, el, es, fi, fr, he, hi, hu, id, it, ja, ko, nl, pl, pt, ro, ru, sv, th, tr, uk, vi, zh]
  data_credit: >-
    It goes on from the multilingual starter of release 0.2, and also learns from the large starter's results on further real reviews;
    M-ABSA's translations of restaurant, laptop, hotel and food reviews into ten languages, less those of any held-out English
    restaurant sentence; SemEval-2016's Russian restaurants; and reviews written and labelled by a language model in thirteen
    languages. Never trained on: SemEval-2016's Spanish and Dutch restaurants.
  data_terms: M-ABSA states no terms and asks for citation.
  limits:
    - >-
      Only the figures for English, and for Spanish and Dutch on Rest16, rest on reviews as speakers wrote them. All others rest on
      translated text. Those for ice rinks are from 45 model-labelled reviews, and are rough.
    - Its quotes, intents and rivals were learned almost wholly in English, and are measured only there.
    - It takes any topic's name, in any of its languages, and those listed are only its defaults.
