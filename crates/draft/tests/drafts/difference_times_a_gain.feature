Feature: Gain
  Scenario Outline: Control
    Given the set point is <s>
    And the gain is <k>
    When the sensor reads <x>
    Then the output should be <o>
    Examples:
      | s | k | x | o |
      | 100 | 3 | 90 | 30 |
      | 60 | 5 | 72 | -60 |
      | 80 | 2 | 33 | 94 |
