encoder: sentence-transformers/all-mpnet-base-v2
lora_rank: 32
frozen_layers: 3
processor: {whole_text_words: 56, context_words: 56}
config:
  heads: [extraction, syntax, spans, opinions, topics, quotes, intents, themes]
  # The heads must ship too, and a second graph layer is 3 MB.
  graph_layers: 1
  open_topics: true
  dropout: 0.1
  weight_penalty: 0.0
  opinion_weight: 0.0
  contrastive_weight: 0.1
  # At a weight of 1, the topics' gradient is five times any other's, and the taggers learn slowly.
  topics_weight: 0.35
  phrases_weight: 1.5
  extraction_weight: 5.0
  syntax_weight: 0.3
  quote_spans_weight: 3.0
  themes_weight: 2.0
  intents_weight: 0.7
stages:
  - mixture:
      rounds:
        {real: 1, written: 1, reviews: 0.5, amazon: 0.5, dmaste: 0.12, sentences: 0.2, rest14: 0.6, lap14: 0.7, rest16: 0.5, mams: 0.5,
         restaurants: 0.15, laptops: 0.25, hotels: 0.08, groceries: 0.03}
      in_passages: 0.3
      under_questions: 0.1
      without_punctuation: 0.04
      terms_as_topics: 0.25
      after_things: 0.2
      also_overall: 0.4
      short_answers: 1200
      swapped: 150
      reversed: 300
      joined: 450
    learning_rate: 7.0e-4
    head_learning_rate: 7.0e-4
    batch_tokens: 768
  - mixture:
      rounds:
        {real: 1, real_batches: 2, written: 2, reviews: 0.3, amazon: 0.4, dmaste: 0.1, sentences: 0.15, rest14: 0.8, lap14: 1, rest16: 0.5,
         mams: 0.6, restaurants: 0.1, laptops: 0.2, hotels: 0.05}
      in_passages: 0.3
      under_questions: 0.1
      without_punctuation: 0.04
      terms_as_topics: 0.25
      after_things: 0.2
      also_overall: 0.4
      short_answers: 1200
      swapped: 150
      reversed: 450
      joined: 630
    learning_rate: 5.0e-4
    head_learning_rate: 5.0e-4
    batch_tokens: 896
    weight_averaging: 0.15
  # The labelled reviews that the stages above have not seen.
  - mixture:
      rounds:
        {real_more: 1, real_long: 0.5, written_more: 1, written_further: 1, with_rivals: 0.7, written: 0.3, reviews: 0.3, amazon: 0.2,
         dmaste: 0.15, sentences: 0.1, rest14: 0.7, lap14: 0.8, rest16: 0.7, mams: 0.5, restaurants: 0.1, laptops: 0.2, hotels: 0.05}
      in_passages: 0.3
      under_questions: 0.1
      without_punctuation: 0.04
      terms_as_topics: 0.25
      own_words_as_topics: 0.2
      after_things: 0.25
      also_overall: 0.5
      short_answers: 800
      swapped: 150
      reversed: 500
      joined: 720
    learning_rate: 5.0e-4
    head_learning_rate: 5.0e-4
    batch_tokens: 896
    weight_averaging: 0.15
packed:
  quote_word_threshold: 0.3
  quote_threshold: 0.6
  topic_calibration: [0.5, -0.2]
  topic_offsets: {overall: 1.0, general: 1.0}
  topic_threshold: 0.27
  extraction_threshold: 0.5
  pair_threshold: 0.4
