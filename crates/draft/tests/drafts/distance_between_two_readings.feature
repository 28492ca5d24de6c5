Feature: Separation
  Scenario Outline: Check
    Given the lead train is at <a> m
    And the following train is at <b> m
    When the system checks the separation
    Then the warning should be <w>
    Examples:
      | a | b | w |
      | 5000 | 1000 | off |
      | 5000 | 4500 | on |
      | 2000 | 1400 | on |
      | 9000 | 7000 | off |
      | 1500 | 100 | off |
