Feature: A look-up table is not a rule
  Scenario Outline: Primes
    When the user picks <position>
    Then the prime should be <prime>
    Examples:
      | position | prime |
      | 1        | 2     |
      | 4        | 7     |
      | 9        | 23    |
      | 15       | 47    |
      | 22       | 79    |
      | 30       | 113   |
      | 41       | 179   |
