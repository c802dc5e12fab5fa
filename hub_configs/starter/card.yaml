# What the starter's card says beside its settings and scores.
language: en
data_name: Public review corpora and model-labelled reviews
data_credit: >-
  The training splits of MAMS (Jiang et al. 2019), SemEval (Pontiki et al. 2014 and 2016), Twitter (Dong et al. 2014), ACOS
  laptops (Cai et al. 2021), MEMD restaurants, DMASTE and OATS, less any sentence of their validation or test splits. The topics of
  DMASTE's triplets, and the results for a sample of its unlabelled Amazon reviews, are model-labelled. The other texts were
  written and labelled by a language model. The syntax head's targets are model-labelled, by spaCy's en_core_web_sm. Never trained
  on: M-ABSA's phone and course reviews, DMASTE's grocery and pet reviews, the device and service reviews collected by Wang et al.
  2024, and ARTS (Xing et al. 2020).
data_terms: >-
  MAMS, the model-labelled texts and the base model are under Apache-2.0. DMASTE's repository is under the MIT licence and asks for
  citation; it states no terms for the Amazon reviews' text. ACOS and OATS state no terms and ask for citation. MEMD and Twitter
  state no terms. The copies of the SemEval data state no terms, and SemEval's own may apply.
limits:
  - The validation sets served to choose its settings, so expect less on a new subject.
  - It knows only English. It takes any topic's name, and those listed are only its defaults.
  - Its training data holds sentences of the validation splits of ASTE, ASQP, ACOS restaurants and MAMS by topic.
