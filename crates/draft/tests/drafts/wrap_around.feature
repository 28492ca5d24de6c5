Feature: Hours wrap around
  Scenario Outline: Time passes
    Given the hour is <before>
    When the clock advances by <step>
    Then the hour should be <after>
    Examples:
      | before | step | after |
      | 3      | 4    | 7     |
      | 20     | 3    | 23    |
      | 22     | 5    | 3     |
      | 23     | 1    | 0     |
