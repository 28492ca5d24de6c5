Feature: Postage by weight
  Scenario Outline: Three bands
    When the clerk weighs <weight>
    Then the postage should be <postage>
    Examples:
      | weight | postage |
      | 10     | 3       |
      | 100    | 3       |
      | 101    | 7       |
      | 500    | 7       |
      | 501    | 12      |
      | 900    | 12      |
