# Run by scripts/build_starter.py, which makes the data that `mixture` describes.
mixture:
  rounds:
    {rest14: 5, lap14: 4, rest16: 5, mams: 4, twitter: 0.1, restaurants: 1, laptops: 1.3, hotels: 0.8, groceries: 0.5,
     dmaste: 2.5, amazon: 2.5, sentences: 2, reviews: 4}
  in_passages: 0.4
  terms_as_topics: 0.25
  after_things: 0.15
  also_overall: 0
  swapped: 1500
  swapped_in_mams: 0
  reversed: 3000
  joined: 6000
architecture: yoro
encoder: sentence-transformers/all-MiniLM-L6-v2
heads: [extraction, syntax, spans, opinions, topics]
open_topics: true
whole_text_words: 56
context_words: 56
# The embeddings are half of the encoder. Frozen, they need not ship, and unseen words keep their places.
freeze_embeddings: true
encoder_dropout: 0.0
dropout: 0.1
opinion_weight: 0.1
contrastive_weight: 0.2
# At a weight of 1, the topics' gradient is five times any other's, and the taggers learn slowly.
topics_weight: 0.3
phrases_weight: 1.5
extraction_weight: 6.0
syntax_weight: 0.4
learning_rate: 3.0e-4
layer_decay: 0.85
head_learning_rate: 1.0e-3
per_device_train_batch_size: 40
num_train_epochs: 1
warmup_steps: 0.04
eval_steps: 0.334
weight_averaging: 0.1
load_best_model_at_end: false
seed: 1
# A second, shorter run goes on from the first with these changes.
then:
  mixture:
    rounds:
      {rest14: 1, lap14: 0.8, rest16: 1, mams: 1.8, twitter: 0, restaurants: 0.12, laptops: 0.2, hotels: 0.12, groceries: 0.03,
       dmaste: 0.15, amazon: 0.35, sentences: 0.1, reviews: 0.6}
    in_passages: 0.2
    terms_as_topics: 0
    after_things: 0.35
    also_overall: 0.75
    swapped: 0
    swapped_in_mams: 1000
    reversed: 1000
    joined: 1800
  encoder_dropout: 0.1
  dropout: 0.2
  adversarial_radius: 0.2
  learning_rate: 1.5e-4
  head_learning_rate: 4.0e-4
  weight_averaging: 0.25
  eval_steps: 0.5
  seed: 2
# Set when the weights are packed. The numbers are chosen on scripts/benchmark_starter.py.
packed:
  extraction_threshold: 0.45
  pair_threshold: 0.4
  topic_calibration: [0.4, -0.2]
  overall_bonus: 0.3
  topic_threshold: 0.42
  topics:
    [overall, price, quality, service, delivery, packaging, comfort, cleanliness, location, food, atmosphere, design, size,
     ease of use, performance, durability, reliability, speed, features, noise, safety, content, communication, choice]
